package verdict

import (
	"fmt"
	"strings"
)

// Count gives a number with its noun, as in "1 pod" and "3 pods".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Brief cuts a value from the cluster to a length that fits in a message.
func Brief(text string) string { return Cut(text, 200) }

// Cut shortens text to that many characters.
func Cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return fmt.Sprintf("%.*s…", limit, text)
}

// AroundCause shortens a controller's error to that many characters. Go wraps errors from the left, so the start says
// what failed and the end says why.
func AroundCause(text string, limit int) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) <= limit {
		return string(runes)
	}
	return string(runes[:limit/3]) + "…" + string(runes[len(runes)-limit+limit/3:])
}

// WithoutAccount cuts Docker Hub's rate-limit message, whose end can name the account.
func WithoutAccount(message string) string {
	if before, _, limited := strings.Cut(message, "toomanyrequests"); limited {
		return before + "toomanyrequests: the registry's rate limit was reached"
	}
	return message
}
