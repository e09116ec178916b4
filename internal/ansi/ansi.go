// Package ansi removes terminal escape sequences from text.
package ansi

import (
	"strings"

	"github.com/kubewait/kubewait/internal/pattern"
)

var sequence = pattern.Lazy(`\x1b\[[0-?]*[ -/]*[@-~]|\x1b\(B`)

// Strip returns the text without colour codes and other control sequences.
func Strip(text string) string {
	if !strings.Contains(text, "\x1b") {
		return text
	}
	return sequence().ReplaceAllString(text, "")
}
