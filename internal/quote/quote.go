// Package quote removes secrets from external text, and shortens the text for display. A controller's message can quote
// its input: a Helm value, a generator's literal, a patch, or an address with a password.
package quote

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kubewait/kubewait/internal/pattern"
)

// Longest is how many characters of a message are kept.
const Longest = 220

// rule replaces what a pattern matches. The pattern is tried only on text that contains one of the words, so most runs
// never compile most patterns.
type rule struct {
	words       []string
	pattern     func() *regexp.Regexp
	replacement string
}

func newRule(words, expression, replacement string) rule {
	return rule{strings.Split(words, "|"), pattern.Lazy(expression), replacement}
}

func apply(rules []rule, text string) string {
	for _, r := range rules {
		if hasAny(text, r.words) {
			text = r.pattern().ReplaceAllString(text, r.replacement)
		}
	}
	return text
}

func hasAny(text string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

const (
	// secretName is a part of the name of a key or a parameter that holds a secret.
	secretName = `(?i:pass|pwd|secret|token|key|credential|auth|signature|\bsig\b|\bpin\b|dsn)`
	// quoted is a string as Go quotes it.
	quoted = `"(?:[^"\\]|\\.)*"`
)

// values are the places where Helm, kustomize, the API server and their parsers repeat their input. An error of another
// form, such as a chart's own `fail` message, can still show a secret from a Secret in valuesFrom or from a file in
// git. kubewait reads neither, so it cannot recognise such a secret.
var values = []rule{
	newRule("Last Helm logs", ` ?Last Helm logs:.*`, ""),
	newRule("`", "`((?:helm|kustomize|git) [a-z]+)[^`]*`", "$1"),
	newRule("with config: `", " with config: `.*`", ""),
	newRule("!!", "(!!\\w+) `[^`]*`", "$1"),
	newRule("--set", `(--set[a-z-]*[ =][^\s=]+=)\S+`, "$1…"),
	newRule("literal source", `literal sources \[.*\]`, "literal sources […]"),
	newRule("literal source", `(invalid literal source) .*?(, expected key=value|$)`, "$1 …"),
	newRule("[", `(patch from |bytes[^\[]{0,20})\[.*\]`, "$1[…]"),
	newRule("map[", `map\[[^\]]*:.*\]`, "map[…]"),
	newRule("error found in", `,? error found in #\d+ byte of .*`, ""),
	newRule("value", `((?:Invalid|Unsupported|Duplicate) value: )(?:`+quoted+`|[^\s:]{5,})`, "$1…"),
	newRule("valid config key", `\[[^\]]*\](: Invalid value: …: a valid config key)`, "$1"),
	newRule(`"`, `(parsing|value|got|duration|literal|with) `+quoted+`(:| has no| is not| into| as |$)`, `$1 "…"$2`),
	newRule(`key "`, `key `+quoted+`(:| has no| is not| into| as )`, `key "…"$1`),
	newRule("invalid port", `(invalid port) "[^"]*"`, "$1"),
	newRule("error calling tpl", `(error calling tpl: .*function )"[^"]*"`, `$1"…"`),
	newRule("anchor '", `(anchor )'[^']*'`, "$1…"),
	newRule("unmarshal number", `(unmarshal number) [\d.]+`, "$1"),
	newRule("valid key name", quoted+`( is not a valid key name)`, `"…"$1`),
	newRule("': ", `(at '[^']*': (?:\w+: )?(?:got )?)(?:'.*?'|[\d,.]{5}[^\s,]*)( does not| is not|, want)`, "$1…$2"),
}

// noise is what means nothing to a reader: temporary folders, whole hashes, and the repeats in kustomize's errors.
var noise = []rule{
	newRule("/tmp/|<path to", `(?:/tmp/[\w.-]*\d{5,}|<path to cached source>)/?`, ""),
	newRule("/dev/shm/", `error when (\w+) "/dev/shm/\d+": `, ""),
	newRule(" with chart ", `(Helm \w+ failed) for release \S+ with chart \S+:`, "$1:"),
	newRule("typed patch", `failed to create typed patch object \([^/;]*/([^;]*); [^)]*Kind=(\w+)\): `, "$2 $1: "),
	newRule("server-side apply", `server-side apply failed for object \S+ \S+, Kind=\w+: (\w+ \S+: \.)`, "$1"),
	newRule("valueUnstructured", `&value\.valueUnstructured\{…\}`, "another type"),
	newRule("regex used", ` \(e\.g\. '.*?regex used for validation is '[^']*'\)`, ""),
	newRule("--debug", ` Use --debug flag to render out invalid YAML`, ""),
	newRule("server-side apply", `server-side apply failed for object \S+/(\S+) \S+, Kind=(\w+): (?:\w[\w.]* "[^"]*" is invalid: )?`, "$2 $1: "),
	newRule("exit status", `(?:failed (?:to|running) [^:]*: )*((?:helm|kustomize) [a-z]+) failed exit status \d+: (?:Error: )?`, "$1 failed: "),
	newRule("YAML", `(?:MalformedYAMLError|error converting YAML to JSON): `, ""),
	newRule("unmarshal manifest", `Failed to unmarshal "([^"]*)": failed to unmarshal manifest:`, "$1:"),
	newRule("accumulat", `accumulating resources(?:: accumulation err='| from '[^']*': |: )`, ""),
	newRule("no such file", `(?:evalsymlink failure on '[^']*' : )?(lstat|open|stat) (\S+: no such file or directory).*`, "$2"),
	newRule("", `(^|[\s'"(]|sha1:|sha256:)([0-9a-f]{7})[0-9a-f]{33}(?:[0-9a-f]{24})?\b`, "$1$2"),
}

var (
	quotedText = pattern.Lazy(quoted)
	// harmless matches the braces that hold only names: a variable that was not substituted, and the labels that a policy asks for.
	harmless = pattern.Lazy(`\$\{\w+\}|(?:label|annotation)\S*: \{"[\w./-]+"(?:, "[\w./-]+")*\}`)
	refused  = pattern.Lazy(`denied (?:the )?request: |forbidden: `)
)

// Message applies WithoutData, removes noise, and shortens a long message by cutting out its middle.
func Message(text string, secrets ...string) string {
	return cutMiddle(apply(noise, WithoutData(text, secrets...)))
}

// WithoutData is Scrub for a message from a controller or a tool. It also joins the message into one line, and drops
// the input that the message quotes.
func WithoutData(text string, secrets ...string) string {
	if text == "" {
		return ""
	}
	text = strings.Join(strings.Fields(Without(text, secrets...)), " ")
	if strings.Contains(text, `"`) {
		text = quotedText().ReplaceAllStringFunc(text, hideUnlessName)
	}
	return apply(values, withoutBraces(Scrub(text)))
}

// hideUnlessName replaces a quoted string with "…", unless the string looks like a name, an address or a short phrase.
func hideUnlessName(text string) string {
	const longestName = 256
	if strings.ContainsAny(harmless().ReplaceAllString(text, ""), `\={`) && !strings.Contains(text, "://") || len(text) > longestName {
		return `"…"`
	}
	return text
}

// withoutBraces drops JSON, and Go's form of a struct. A brace that is never closed drops the rest.
func withoutBraces(text string) string {
	if !strings.Contains(text, "{") {
		return text
	}
	stay := harmless().FindAllStringIndex(text, -1)
	var kept strings.Builder
	depth := 0
	for i, r := range text {
		switch {
		case r == '{' && (depth > 0 || !slices.ContainsFunc(stay, func(at []int) bool { return at[0] < i && i < at[1] })):
			if depth++; depth == 1 {
				kept.WriteString("{…}")
			}
		case r == '}' && depth > 0:
			depth--
		case depth == 0:
			kept.WriteRune(r)
		}
	}
	return kept.String()
}

// cutMiddle shortens a long message. Go wraps errors from the left, so the start says what failed and the end says why.
// A refusal by admission control can have its cause at either end, so it may be twice as long.
func cutMiddle(text string) string {
	if utf8.RuneCountInString(text) <= Longest {
		return text
	}
	if at := refused().FindStringIndex(text); at != nil {
		return cut(text[:at[0]], Longest/4, Longest/4) + cut(text[at[0]:], Longest, Longest/2)
	}
	return cut(text, Longest/4, Longest*3/4)
}

// cut keeps the whole words within the first atStart and the last atEnd characters of a text.
func cut(text string, atStart, atEnd int) string {
	runes := []rune(text)
	if len(runes) <= atStart+atEnd {
		return text
	}
	start, end := string(runes[:atStart]), string(runes[len(runes)-atEnd:])
	if i := strings.LastIndex(start, " "); i > 0 {
		start = start[:i]
	}
	if _, whole, found := strings.Cut(end, " "); found {
		end = whole
	}
	return start + " … " + end
}
