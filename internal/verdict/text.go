package verdict

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/kubewait/kubewait/internal/quote"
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

// Cut shortens text to limit characters. It hides credentials first, because a credential that is cut in half could not
// be recognised later.
func Cut(text string, limit int) string {
	if text = quote.Scrub(text); utf8.RuneCountInString(text) <= limit {
		return text
	}
	return fmt.Sprintf("%.*s…", limit, text)
}

// ErrorSuffixLength is how many bytes at the end of an error message are enough to identify the error.
const ErrorSuffixLength = 60

// Repeats reports whether text already contains the error message. Controllers wrap each other's errors, so only the
// end of the message is compared.
func Repeats(text, message string) bool {
	return strings.Contains(text, message[max(0, len(message)-ErrorSuffixLength):])
}
