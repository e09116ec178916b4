package config

import (
	"fmt"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/files"
)

// maxRulesBytes is the limit that docs/limits.md states.
const maxRulesBytes = 1 << 20

// readRules compiles the input rules, which is YAML text or the path of a file.
func readRules(input string) (*custom.Set, error) {
	if input == "" {
		return nil, nil
	}
	where, text := "rules", []byte(input)
	if path := strings.TrimSpace(input); !strings.ContainsAny(path, "\n{[") && !strings.Contains(path, ": ") {
		if strings.Contains(path, "://") {
			return nil, invalid("rules", "it takes no address; download the file in an earlier step, or give its YAML text")
		}
		data, err := files.Read(path)
		if err != nil {
			return nil, invalid("rules", "%v; give a file, or YAML text", err)
		}
		where = "rules: " + path
		text, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // what cannot be converted fails as YAML
	}
	if len(text) > maxRulesBytes {
		return nil, invalid("rules", "it is larger than %d MiB, which is the limit", maxRulesBytes>>20)
	}
	sources, err := custom.ParseRules(text)
	if err != nil {
		return nil, fmt.Errorf("%s, %w", where, err)
	}
	rules, err := custom.CompileRules(sources)
	if err != nil {
		return nil, fmt.Errorf("%s, %w", where, err)
	}
	return rules, nil
}
