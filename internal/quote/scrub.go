package quote

import (
	"encoding/base64"
	"regexp"
	"strings"
	"sync"
)

// Hidden stands for a secret.
const Hidden = "***"

// Scrub takes the secrets out of a text: those that are given, and whatever has the form of a credential. It is the only
// code that does so. Everything that kubewait writes passes through it, and so does a text that is about to be cut, since
// half of a secret could not be recognised later.
func Scrub(text string, secrets ...string) string {
	if isLineOfAKey(text) {
		return Hidden
	}
	text = apply(credentials, Without(text, secrets...))
	if !strings.ContainsAny(text, ":=") || !hasAny(strings.ToLower(text), credentialWords) {
		return text
	}
	return namedValue().ReplaceAllStringFunc(text, withoutCredential)
}

// Without is the part of Scrub that hides the given secrets, which have to come longest first. A short word is hidden only
// where it stands alone, since it may well be a part of a name.
func Without(text string, secrets ...string) string {
	for _, secret := range secrets {
		if len(secret) >= shortestGuess || !isWord(secret) {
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

var wholeName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w-]+`) })

// credentials are the forms that are always taken for a credential.
var credentials = []rule{
	// A password can have a slash. What follows a port is a path, as in oci://registry:5000/shop@sha256:…, unless a host follows.
	newRule("://", `://(?:[^\s/]*|[^\s/:@]*:\d*[^\s\d/@][^\s@]*)@`, "://***@"),
	newRule("://", `://[^\s/:@]*:\d*/[^\s@]*@([\w.-]+(?:/|:\d{2,5}\b|\.[A-Za-z]{2,}\b))`, "://***@$1"),
	// With no scheme, only what follows the @ tells a host from an image's digest, which has a colon after its algorithm.
	newRule("@", `(^|[\s'"(=\[<\x60])[\w.%+@-]*:[^\s'"/][^\s'"]*@(\*\*\*|[A-Za-z][\w.-]*(?:$|[^\w.:-]|:$|:\s|:\d{2,5}\b)|[\w-]+\.[\w.-]+:|\d+\.\d+\.\d+\.\d+)`, "$1***@$2"),
	newRule("?", `(://[^\s?]*\?)[^\s"']*`+secretName+`[^\s"'=&]*=[^\s"']*`, "$1***"),
	newRule("Bearer ", `(Bearer )[\w.~+/=-]*[\dA-Z][\w.~+/=-]*`, "$1***"),
	newRule("PRIVATE KEY-----", `(?s)(BEGIN [A-Z ]*PRIVATE KEY-----).+`, "$1***"),
	newRule(`":`, `("`+credentialName+`\\?": ?\[?\\?"`+scheme+`)(?:[^"\\]|\\[^"])+`, "$1***"),
	newRule("--password |--token |PASSWORD '", `(--password |--token )[^\s-]\S*|(PASSWORD )'[^']*'`, "$1$2***"),
	// Docker Hub names the account that has reached its rate limit.
	newRule("toomanyrequests", `(toomanyrequests.*? as )'[^']*'(?:: dckr\S*)?`, "$1***"),
}

// credentialName is the name of a field, a variable or a header that holds a credential. credentialWords has a part of each.
const credentialName = `(?i:[\w.-]*(?:pass(?:word|wd|phrase)\w*|secret_?key\w*|secret|token|credentials?|signature|authorization|(?:api|access|private|[_-])key)|` +
	`(?:[\w.-]*[_.-])?(?:pass|pwd|pw|pin|auth|dsn))`

var credentialWords = strings.Fields("pass pw pin secret token key credential signature auth dsn")

// scheme is what may come before the credential in a header.
const scheme = `(?i:basic |bearer |token |digest |apikey |negotiate )?`

var (
	// namedValue matches a credential's name, what joins it to its value, and the value. After a slash the name is that
	// of an object, as in job/reset-password.
	namedValue = sync.OnceValue(func() *regexp.Regexp {
		const value = quoted + `|\\"(?:[^\\]|\\[^"])*\\"|'[^']*'|[^\s,;\])"']+`
		return regexp.MustCompile(`((?:^|[^\w./-])(` + credentialName + `)(['"]? ?=> ?|=| = |'?:\s*)\[?)(` + scheme + `)(` + value + `)`)
	})
	// noCredential matches the words that follow even a password's name without being one.
	noCredential = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:Required|Invalid|not|must|YES|NO|true|false|enabled|disabled)$`)
	})
)

func withoutCredential(match string) string {
	parts := namedValue().FindStringSubmatch(match)
	start, name, joint, kind, value := parts[1], strings.ToLower(parts[2]), parts[3], parts[4], parts[5]
	isHeader := strings.HasSuffix(name, "authorization") && kind != ""
	// An error goes on with its cause, as in "cannot get the token: connection refused".
	isCause := joint == ": " && !strings.Contains(name, "passw") && (plainValue().MatchString(value) || strings.HasSuffix(value, ":") || value == "i/o")
	isImageTag := joint == ":" && strings.Contains(name, "-")
	if strings.Trim(value, "}") == Hidden || !isHeader && (isCause || isImageTag || noCredential().MatchString(value)) {
		return match
	}
	return start + kind + Hidden
}

// isLineOfAKey reports whether a text has the form of one line of a PEM block, as a log has that prints a private key.
func isLineOfAKey(text string) bool {
	const pemLine = 64
	if text = strings.TrimSpace(text); len(text) != pemLine || text == strings.ToLower(text) {
		return false
	}
	_, err := base64.StdEncoding.DecodeString(text)
	return err == nil
}
