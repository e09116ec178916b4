package quote

import (
	"cmp"
	"encoding/base64"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// shortestGuess is the length from which a value is taken for a secret by its looks alone.
const shortestGuess = 6

var (
	isSecretKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(secretName) })
	// isNameKey matches the keys whose values name something that a message has to be able to name too.
	isNameKey = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(name|override|namespace|image|repository|registry|tag|digest|version|revision|existingSecret)$`)
	})
)

// SecretsIn returns what may be a secret among decoded Helm values, the longest first. That is any value of a key with
// a name like password, and any other of six or more characters that is neither a name nor a plain word.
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
	// Charts name the key of a Secret by a value such as password. Hiding that word would hide which values are secret.
	lower := strings.ToLower(text)
	namesKey := slices.Contains([]string{"password", "secret", "token", "credentials"}, lower) ||
		strings.HasSuffix(strings.ToLower(key), "passwordkey") && strings.HasSuffix(lower, "password")
	if len(text) >= 4 && !namesKey && !isNameKey().MatchString(key) && (isSecretKey().MatchString(key) || len(text) >= shortestGuess && !isWord(text)) {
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

// IsPlain reports whether a value of an unknown field can be shown: it is no secret by its form, nor by the field's name.
func IsPlain(field, value string) bool {
	return value == "true" || value == "false" || plainValue().MatchString(value) && !isSecretKey().MatchString(field)
}
