package verdict

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestLongErrorKeepsWhatFailedAndWhy(t *testing.T) {
	got := AroundCause("build failed:\n  "+strings.Repeat("é: ", 500)+"no such file", 60)
	if !strings.HasPrefix(got, "build failed: é") || !strings.HasSuffix(got, "no such file") || utf8.RuneCountInString(got) != 61 {
		t.Errorf("got %q", got)
	}
}
