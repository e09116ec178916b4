package custom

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

	"github.com/kubewait/kubewait/internal/suggest"
	"github.com/kubewait/kubewait/internal/yamlnode"
)

// maxRules is the limit of rules in one text, which docs/limits.md states.
const maxRules = 1000

const rulesForm = "write a list, as in\n- apiVersion: example.com/v1\n  kind: Database\n  current: status.phase == 'Serving'"

// Source is a rule as it is written: in a built-in file, in the input rules, or in Flux's healthCheckExprs.
// docs/custom-resources.md says what each field means.
type Source struct {
	APIVersion, Kind                                  string
	Stale, InProgress, Failed, Error, Paused, Current string
	Message, Follow, ExplainedBy, Settle              string
	IgnoreGeneration                                  string

	// node is where the rule stands in its YAML, if it was read from any.
	node *yaml.Node
}

func (s *Source) fields() map[string]*string {
	return map[string]*string{
		"apiVersion": &s.APIVersion, "kind": &s.Kind, "stale": &s.Stale, "inProgress": &s.InProgress, "failed": &s.Failed,
		"error": &s.Error, "paused": &s.Paused, "current": &s.Current, "message": &s.Message, "follow": &s.Follow,
		"explainedBy": &s.ExplainedBy, "settle": &s.Settle, "ignoreGeneration": &s.IgnoreGeneration,
	}
}

// group is the API group, which may be a pattern.
func (s *Source) group() string {
	if s.APIVersion == "v1" {
		return ""
	}
	group, _, _ := strings.Cut(s.APIVersion, "/")
	return group
}

// name is the rule's kind and group, as in Certificate.cert-manager.io. Either may be a pattern.
func (s *Source) name() string { return strings.TrimSuffix(cmp.Or(s.Kind, "*")+"."+s.group(), ".") }

// Line is where the rule starts in its YAML, or 0 if it was not read from any.
func (s *Source) Line() int {
	if s.node == nil {
		return 0
	}
	return s.node.Line
}

// faultIn prefixes an error with the rule's field and that field's line.
func (s *Source) faultIn(field string, err error) error {
	line := s.Line()
	if line == 0 {
		return fmt.Errorf("%s: %w", field, err)
	}
	for key := range yamlnode.Pairs(s.node) {
		if isSpellingOf(field, key.Value) {
			line = key.Line
		}
	}
	return fmt.Errorf("line %d: %s: %w", line, field, err)
}

// ParseRules reads YAML, and gives a source for each kind of each rule. An error starts with its line.
func ParseRules(text []byte) ([]Source, error) {
	var sources []Source
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var doc yaml.Node
		err := decoder.Decode(&doc)
		if errors.Is(err, io.EOF) {
			return sources, nil
		}
		if err != nil {
			const advice = `quote an expression that has ": " or starts with "!"`
			return nil, fmt.Errorf("%s; %s, and %s", strings.TrimPrefix(err.Error(), "yaml: "), advice, rulesForm)
		}
		list := doc.Content[0]
		// Also accept a whole Kustomization, or its healthCheckExprs key.
		for _, name := range []string{"spec", "healthCheckExprs"} {
			for key, value := range yamlnode.Pairs(list) {
				if key.Value == name {
					list = value
				}
			}
		}
		for _, item := range yamlnode.Items(list) {
			ofItem, err := parseRule(item)
			if err != nil {
				return nil, err
			}
			if sources = append(sources, ofItem...); len(sources) > maxRules {
				return nil, errorAt(item, "there are more than %d rules, which is the limit", maxRules)
			}
		}
	}
}

func parseRule(n *yaml.Node) (sources []Source, _ error) {
	if n.Kind != yaml.MappingNode {
		return nil, errorAt(n, "a rule is a map; %s", rulesForm)
	}
	source := Source{node: n}
	fields, given := source.fields(), map[string]bool{}
	names := slices.Sorted(maps.Keys(fields))
	var kindList []*yaml.Node
	for key, value := range yamlnode.Pairs(n) {
		found := slices.IndexFunc(names, func(name string) bool { return isSpellingOf(name, key.Value) })
		if found < 0 {
			nearest, _ := suggest.Nearest(key.Value, names)
			return nil, errorAt(key, "unknown key %.60q; the nearest is %q, and a rule takes: %s", key.Value, nearest, strings.Join(names, ", "))
		}
		name := names[found]
		switch {
		case given[name]:
			return nil, errorAt(key, "%s is given twice; a new rule starts with \"- \"", name)
		case name == "kind" && value.Kind == yaml.SequenceNode && len(value.Content) > 0:
			kindList = yamlnode.Items(value)
		case !isText(value):
			return nil, errorAt(key, "%s takes text; put it in quotes if it has \": \" or starts with ! or a bracket", name)
		case value.Tag != "!!null":
			*fields[name] = strings.TrimSpace(value.Value)
		}
		given[name] = true
	}
	if kindList == nil {
		return []Source{source}, nil
	}
	for _, kind := range kindList {
		if source.Kind = strings.TrimSpace(kind.Value); !isText(kind) || source.Kind == "" {
			return nil, errorAt(kind, "kind takes a name or a list of names")
		}
		sources = append(sources, source)
	}
	return sources, nil
}

// isText is false for a value with a leading !, which YAML reads as a tag and drops.
func isText(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && strings.HasPrefix(n.Tag, "!!") }

func isSpellingOf(name, typed string) bool {
	return strings.EqualFold(name, strings.Join(strings.FieldsFunc(typed, isSeparator), ""))
}

func errorAt(n *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("line %d: %s", n.Line, fmt.Sprintf(format, args...))
}
