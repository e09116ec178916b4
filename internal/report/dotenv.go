package report

import (
	"fmt"
	"strings"

	"github.com/kubewait/kubewait/internal/status"
)

// These keep the file under GitLab's 5 KB.
const longestDotenvValue, longestDotenvURL = 4000, 500

// dotenv returns the dotenv report. GitLab reads the file with no quoting and expands $, and shells source it too. No
// quoting suits both, so any character that either would interpret is percent-encoded.
func dotenv(s *status.Status) (data []byte, warnings []string) {
	encode := func(name, value string, longest int) string {
		encoded := percentEncode(value)
		switch {
		case len(encoded) > longest:
			warnings = append(warnings, name+" is left empty, as the value is too long for a dotenv report; the status JSON has it")
			return ""
		case encoded != value:
			warnings = append(warnings, name+" is percent-encoded, as the value has characters that a dotenv report cannot hold safely")
		}
		return encoded
	}
	value, url := encode("WAIT_VALUE", s.Value(), longestDotenvValue), encode("WAIT_URL", s.URL(), longestDotenvURL)
	return fmt.Appendf(nil, "WAIT_RESULT=%s\nWAIT_REASON=%s\nWAIT_COUNT=%d\nWAIT_EXIT_CODE=%s\nWAIT_VALUE=%s\nWAIT_URL=%s\n",
		s.Result, percentEncode(cut(s.Reason, 200)), len(s.Matched()), s.ExitCode(), value, url), warnings
}

func percentEncode(text string) string {
	safe := func(r rune) bool { return isAlphanumeric(r) || strings.ContainsRune("_.,:/@+=-", r) }
	if !strings.ContainsFunc(strings.TrimSuffix(text, "%"), func(r rune) bool { return !safe(r) }) {
		return text
	}
	var out strings.Builder
	for _, b := range []byte(text) {
		if safe(rune(b)) {
			out.WriteByte(b)
		} else {
			fmt.Fprintf(&out, "%%%02X", b)
		}
	}
	return out.String()
}
