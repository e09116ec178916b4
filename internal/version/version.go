// Package version holds the committed version, which the binary and the action's launcher both read.
package version

import (
	_ "embed"
	"strings"
)

//go:embed VERSION
var file string

// String is the version, without a leading "v". An unreleased commit's ends in "-dev".
func String() string { return strings.TrimSpace(file) }
