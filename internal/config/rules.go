package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/files"
	"github.com/kubewait/kubewait/internal/suggest"
)

// The limits of rules, which docs/limits.md states.
const (
	maxRulesBytes = 1 << 20
	maxRules      = 1000
)

const rulesForm = "write a list, as in\n- apiVersion: example.com/v1\n  kind: Database\n  current: status.phase == 'Serving'"

// readRules compiles the input rules, which is YAML text or the path of a file.
func readRules(input string) (*custom.UserRules, error) {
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
	r := rulesReader{where: where}
	if err := r.read(text); err != nil {
		return nil, err
	}
	rules, err := custom.CompileRules(r.sources)
	if fault, ok := errors.AsType[*custom.RuleError](err); ok {
		lines := r.lines[fault.Index]
		return nil, fmt.Errorf("%s, line %d: %w", where, cmp.Or(lines[fault.Field], lines[""]), err)
	}
	return rules, err
}

type rulesReader struct {
	where   string
	sources []custom.RuleSource
	// lines has, for each rule, the line of each field. The rule's own is under "".
	lines []map[string]int
}

func (r *rulesReader) errorAt(n *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("%s, line %d: %s", r.where, n.Line, fmt.Sprintf(format, args...))
}

func (r *rulesReader) read(text []byte) error {
	for dec := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var doc yaml.Node
		if err := dec.Decode(&doc); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("%s, %s; quote an expression that has \": \" or starts with \"!\", and %s", r.where, strings.TrimPrefix(err.Error(), "yaml: "), rulesForm)
		}
		list := doc.Content[0]
		for _, key := range []string{"spec", "healthCheckExprs"} { // a Kustomization, or its list with the key above it
			list = cmp.Or(valueOf(list, key), list)
		}
		for _, item := range itemsOf(list) {
			if err := r.rule(item); err != nil {
				return err
			}
		}
	}
}

func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; mapping.Kind == yaml.MappingNode && i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i+1]
		}
	}
	return nil
}

func (r *rulesReader) rule(n *yaml.Node) error {
	if n.Kind != yaml.MappingNode {
		return r.errorAt(n, "a rule is a map; %s", rulesForm)
	}
	if len(r.sources) == maxRules {
		return r.errorAt(n, "there are more than %d rules, which is the limit", maxRules)
	}
	var source custom.RuleSource
	fields := map[string]*string{
		"apiVersion": &source.APIVersion, "kind": &source.Kind, "current": &source.Current, "inProgress": &source.InProgress, "failed": &source.Failed,
	}
	names, lines := slices.Sorted(maps.Keys(fields)), map[string]int{"": n.Line}
	for i := 0; i < len(n.Content); i += 2 {
		key, value := n.Content[i], follow(n.Content[i+1])
		typed := strings.NewReplacer("-", "", "_", "").Replace(strings.TrimSpace(key.Value))
		found := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, typed) })
		switch {
		case found < 0:
			nearest, _ := suggest.Nearest(typed, names)
			return r.errorAt(key, "unknown key %.60q; the nearest is %q, and a rule takes: %s", key.Value, nearest, strings.Join(names, ", "))
		case lines[names[found]] != 0:
			return r.errorAt(key, "%s is given twice; a new rule starts with \"- \"", names[found])
		case value.Kind != yaml.ScalarNode || !strings.HasPrefix(value.Tag, "!!"): // YAML reads a leading ! as a tag, and drops it
			return r.errorAt(key, "%s takes text; put it in quotes if it has \": \" or starts with ! or a bracket", names[found])
		case value.Tag != "!!null":
			*fields[names[found]] = strings.TrimSpace(value.Value)
		}
		lines[names[found]] = key.Line
	}
	r.sources, r.lines = append(r.sources, source), append(r.lines, lines)
	return nil
}
