package quote

import (
	"encoding/base64"
	"regexp"
	"strings"
	"sync"

	"github.com/kubewait/kubewait/internal/pattern"
)

// Hidden stands for a secret.
const Hidden = "***"

// Scrub removes the given secrets from a text, and anything that has the form of a credential. Every message and log
// line that kubewait writes passes through Scrub, but what -o prints does not. Call Scrub before shortening a text,
// since half of a secret cannot be recognised later. A secret of any other form, as in a pod's log, is not removed.
func Scrub(text string, secrets ...string) string {
	if isLineOfAKey(text) {
		return Hidden
	}
	text = Without(text, secrets...)
	if !strings.ContainsAny(text, " :=") { // most texts are names, and every form of a credential has one of these
		return text
	}
	text = apply(credentials, text)
	if !strings.ContainsAny(text, ":=") || !hasAny(strings.ToLower(text), credentialWords) {
		return text
	}
	return namedValue().ReplaceAllStringFunc(text, withoutCredential)
}

// Without is the part of Scrub that hides the given secrets, which must be sorted longest first. A secret that is a
// short word is hidden only where it stands alone, since the same letters may be part of a name.
func Without(text string, secrets ...string) string {
	for _, secret := range secrets {
		if len(secret) >= shortestLikelySecret || !isWord(secret) {
			text = strings.ReplaceAll(text, secret, Hidden)
			continue
		}
		text = wholeName().ReplaceAllStringFunc(text, func(name string) string {
			if name == secret {
				return Hidden
			}
			return name
		})
	}
	return text
}

var wholeName = pattern.Lazy(`[\w-]+`)

// credentials are the forms that are always taken for a credential.
var credentials = []rule{
	// A password can contain a slash. Text after a port is read as a path, as in oci://registry:5000/shop@sha256:…,
	// unless a host follows the @.
	newRule("://", `://(?:[^\s/]*|[^\s/:@]*:\d*[^\s\d/@][^\s@]*)@`, "://***@"),
	newRule("://", `://[^\s/:@]*:\d*/[^\s@]*@([\w.-]+(?:/|:\d{2,5}\b|\.[A-Za-z]{2,}\b))`, "://***@$1"),
	// Without a scheme, user:password@host looks like image:tag@digest. The text after the @ tells them apart: a digest
	// has a colon after its algorithm.
	newRule("@", `(^|[\s'"(=\[<\x60])[\w.%+@-]*:[^\s'"/][^\s'"]*@(\*\*\*|[A-Za-z][\w.-]*(?:$|[^\w.:-]|:$|:\s|:\d{2,5}\b)|[\w-]+\.[\w.-]+:|\d+\.\d+\.\d+\.\d+)`, "$1***@$2"),
	newRule("?", `(://[^\s?]*\?)[^\s"']*`+secretName+`[^\s"'=&]*=[^\s"']*`, "$1***"),
	newRule("Bearer ", `(Bearer )[\w.~+/=-]*[\dA-Z][\w.~+/=-]*`, "$1***"),
	newRule("PRIVATE KEY-----", `(?s)(BEGIN [A-Z ]*PRIVATE KEY-----).+`, "$1***"),
	newRule(`":`, `("`+credentialName+`\\?": ?\[?\\?"`+scheme+`)(?:[^"\\]|\\[^"])+`, "$1***"),
	newRule("--password |--token |PASSWORD '", `(--password |--token )[^\s-]\S*|(PASSWORD )'[^']*'`, "$1$2***"),
	// Docker Hub names the account that has reached its rate limit.
	newRule("toomanyrequests", `(toomanyrequests.*? as )'[^']*'(?:: dckr\S*)?`, "$1***"),
}

// credentialName matches the name of a field, a variable or a header that holds a credential. Every such name contains
// one of credentialWords, which Scrub uses as a quick filter.
const credentialName = `(?i:[\w.-]*(?:pass(?:word|wd|phrase)\w*|secret_?key\w*|secret|token|credentials?|signature|authorization|(?:api|access|private|[_-])key)|` +
	`(?:[\w.-]*[_.-])?(?:pass|pwd|pw|pin|auth|dsn))`

var credentialWords = strings.Fields("pass pw pin secret token key credential signature auth dsn")

// scheme is what may come before the credential in a header.
const scheme = `(?i:basic |bearer |token |digest |apikey |negotiate )?`

var (
	// namedValue matches a credential's name, a separator and the value. A name that follows a slash is not matched,
	// since it is an object's name, as in job/reset-password.
	namedValue = sync.OnceValue(func() *regexp.Regexp {
		const value = quoted + `|\\"(?:[^\\]|\\[^"])*\\"|'[^']*'|[^\s,;\])"']+`
		return regexp.MustCompile(`((?:^|[^\w./-])(` + credentialName + `)(['"]? ?=> ?|=| = |'?:\s*)\[?)(` + scheme + `)(` + value + `)`)
	})
	// noCredential matches words that are not credentials even after a name like password, as in "password: Required".
	noCredential = pattern.Lazy(`^(?:Required|Invalid|not|must|YES|NO|true|false|enabled|disabled)$`)
)

func withoutCredential(match string) string {
	parts := namedValue().FindStringSubmatch(match)
	start, name, separator, kind, value := parts[1], strings.ToLower(parts[2]), parts[3], parts[4], parts[5]
	isHeader := strings.HasSuffix(name, "authorization") && kind != ""
	// In an error, a colon is often followed by the cause, as in "cannot get the token: connection refused".
	isCause := separator == ": " && !strings.Contains(name, "passw") && (plainValue().MatchString(value) || strings.HasSuffix(value, ":") || value == "i/o")
	isImageTag := separator == ":" && strings.Contains(name, "-")
	if strings.Trim(value, "}") == Hidden || !isHeader && (isCause || isImageTag || noCredential().MatchString(value)) {
		return match
	}
	return start + kind + Hidden
}

// isLineOfAKey reports whether a text looks like one line of a PEM block, as in a log that prints a private key.
func isLineOfAKey(text string) bool {
	const pemLine = 64
	if text = strings.TrimSpace(text); len(text) != pemLine || text == strings.ToLower(text) {
		return false
	}
	_, err := base64.StdEncoding.DecodeString(text)
	return err == nil
}
