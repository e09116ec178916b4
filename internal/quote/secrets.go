package quote

import (
	"cmp"
	"encoding/base64"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/kubewait/kubewait/internal/pattern"
)

// shortestLikelySecret is the shortest length at which a value is treated as a secret whatever its key's name.
const shortestLikelySecret = 6

var (
	isSecretKey = pattern.Lazy(secretName)
	// isNameKey matches keys whose values are names, images or versions. Messages need those values, so they are not
	// treated as secrets.
	isNameKey = pattern.Lazy(`(?i)(name|override|namespace|image|repository|registry|tag|digest|version|revision|existingSecret)$`)
)

// SecretsIn returns the possible secrets among decoded Helm values, longest first, each also in base64. A value counts
// if its key has a name like password, or if it has six or more characters and is not a lower-case word. Values of
// under four characters never count, and nor do the values of keys that isNameKey matches.
func SecretsIn(values any) []string {
	secrets := collect(nil, "", values)
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	return slices.Compact(secrets)
}

func collect(secrets []string, key string, at any) []string {
	var text string
	switch node := at.(type) {
	case map[string]any:
		if name, isPair := node["name"].(string); isPair && (node["value"] != nil || node["string"] != nil) {
			return collect(secrets, name, []any{node["value"], node["string"]})
		}
		for name, value := range node {
			secrets = collect(secrets, name, value)
		}
	case []any:
		for _, item := range node {
			secrets = collect(secrets, key, item)
		}
	case string:
		text = strings.TrimSpace(node)
	case int64:
		text = strconv.FormatInt(node, 10)
	case float64:
		text = strconv.FormatFloat(node, 'f', -1, 64)
	}
	if strings.Contains(text, "\n") || key == "values" && strings.Contains(text, ": ") { // values as the text of a file
		for line := range strings.Lines(text) {
			name, value, _ := strings.Cut(line, ": ")
			secrets = collect(secrets, strings.TrimSpace(name), strings.Trim(cmp.Or(value, name), " \r\n\"'"))
		}
		return secrets
	}
	// Charts often have a value such as "password" that names a key in a Secret. Hiding that word would also remove it
	// from key names, and Scrub could no longer recognise the credentials that follow those names.
	lower := strings.ToLower(text)
	namesKey := slices.Contains([]string{"password", "secret", "token", "credentials"}, lower) ||
		strings.HasSuffix(strings.ToLower(key), "passwordkey") && strings.HasSuffix(lower, "password")
	if len(text) >= 4 && !namesKey && !isNameKey().MatchString(key) && (isSecretKey().MatchString(key) || len(text) >= shortestLikelySecret && !isWord(text)) {
		secrets = append(secrets, text, base64.StdEncoding.EncodeToString([]byte(text)))
	}
	return secrets
}

func isWord(text string) bool { return strings.Trim(text, "abcdefghijklmnopqrstuvwxyz") == "" }

// plainValue matches a count, or a few words such as "ready", "NOT_READY", "InProgress" or "Waiting for pods".
var plainValue = sync.OnceValue(func() *regexp.Regexp {
	const word = `(?:[A-Za-z][a-z]{1,14}|[A-Z]{2,14})`
	return regexp.MustCompile(`^(?:\d{1,5}|` + word + `(?:[A-Z][a-z]{1,14}|[ _-]` + word + `){0,4})$`)
})

// IsPlain reports whether the value of an unknown field is safe to show. It must be a boolean, or else a count or a few
// plain words in a field that is not named like a secret.
func IsPlain(field, value string) bool {
	return value == "true" || value == "false" || plainValue().MatchString(value) && !isSecretKey().MatchString(field)
}
