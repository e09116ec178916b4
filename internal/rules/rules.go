// Package rules holds the built-in rules for custom resources. README.md says how to add one.
package rules

import (
	"embed"
	"io/fs"
)

//go:embed */rules.yaml
var files embed.FS

// Files has a folder for each API group, with the file rules.yaml in it.
func Files() fs.FS { return files }
