package config

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kubewait/kubewait/internal/suggest"
	"github.com/kubewait/kubewait/internal/yamlnode"
)

// The limits of waits, which docs/limits.md states.
const (
	maxWaitsBytes = 1 << 20
	maxWaits      = 1000
)

const waitsForm = "write a list, as in\n- targets: deploy/web\n  for: ready"

// locatedEntry is a wait's inputs, with their line numbers in the waits input. line is 0 for the top-level wait.
type locatedEntry struct {
	Entry
	line  int
	lines map[string]int
}

func (p *locatedEntry) locate(err error) error {
	if p.line == 0 {
		return err
	}
	line := p.line
	if fault, ok := errors.AsType[*inputError](err); ok {
		line = cmp.Or(p.lines[fault.input], line)
	}
	return fmt.Errorf("waits, line %d: %w", line, err)
}

func atLine(n *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("waits, line %d: %s", n.Line, fmt.Sprintf(format, args...))
}

// waitsReader reads the entries of waits.
type waitsReader struct {
	inputs []Input
	top    values
	// spent counts the bytes and nodes read so far. Aliases can make this larger than the input.
	spent int
}

func parseWaits(text string, top values) ([]locatedEntry, error) {
	if text == "" {
		return nil, nil
	}
	if len(text) > maxWaitsBytes {
		return nil, invalid("waits", "it is larger than %d MiB, which is the limit", maxWaitsBytes>>20)
	}
	r := waitsReader{top: top, inputs: slices.DeleteFunc(Declared(), func(in Input) bool { return !in.inEntry })}
	var entries []locatedEntry
	for dec := yaml.NewDecoder(strings.NewReader(text)); ; {
		var doc yaml.Node
		if err := dec.Decode(&doc); errors.Is(err, io.EOF) {
			return entries, nil
		} else if err != nil {
			return nil, invalid("waits", "%s; %s", strings.TrimPrefix(err.Error(), "yaml: "), waitsForm)
		}
		for _, item := range yamlnode.Items(doc.Content[0]) {
			if len(entries) == maxWaits {
				return nil, invalid("waits", "it has more than %d entries, which is the limit", maxWaits)
			}
			entry, err := r.entry(item)
			if err != nil {
				return nil, err
			}
			entries = append(entries, entry)
		}
	}
}

func (r *waitsReader) entry(n *yaml.Node) (locatedEntry, error) {
	p := locatedEntry{line: n.Line, lines: map[string]int{}}
	own := values{}
	if err := r.keys(n, own, p.lines, 0); err != nil {
		return p, err
	}
	for _, in := range r.inputs {
		overridden := in.Name == "all-namespaces" && own["namespace"] != ""
		if _, set := own[in.Name]; !set && in.inherited && !overridden {
			own.set(in, r.top[in.Name])
		}
	}
	if err := parse(&p.Entry, own); err != nil {
		return p, p.locate(err)
	}
	return p, nil
}

// keys reads an entry's mapping. Mappings merged with << are read first, so that the entry's own keys win.
func (r *waitsReader) keys(n *yaml.Node, own values, lines map[string]int, depth int) error {
	if r.spent += len(n.Content); n.Kind != yaml.MappingNode || depth > 10 || r.spent > 8*maxWaitsBytes {
		return atLine(n, "an entry is a map of inputs; %s", waitsForm)
	}
	for i := 0; i < len(n.Content); i += 2 {
		for _, merged := range yamlnode.Items(n.Content[i+1]) {
			if n.Content[i].Tag != "!!merge" {
				break
			}
			if err := r.keys(merged, own, lines, depth+1); err != nil {
				return err
			}
		}
	}
	var seen []string
	for i := 0; i < len(n.Content); i += 2 {
		key := n.Content[i]
		if key.Tag == "!!merge" {
			continue
		}
		in, err := r.input(key)
		if err != nil {
			return err
		}
		if slices.Contains(seen, in.Name) {
			return atLine(key, "%s is given twice; a new entry starts with \"- \", and several values go in a list", in.Name)
		}
		items, err := r.value(in, n.Content[i+1])
		if err != nil {
			return err
		}
		seen, lines[in.Name] = append(seen, in.Name), key.Line
		switch text := strings.Join(items, " "); {
		case in.isEmptyExpectation(text) || slices.ContainsFunc(items, in.isEmptyExpectation):
			return atLine(key, "%s is empty, %s", in.Name, emptyAdvice)
		case in.Name == "context" && strings.TrimSpace(text) == "":
			return atLine(key, "context is empty, so the wait would be on another cluster than was meant; check what fills it, or leave the key out")
		case in.Name == "url" && strings.TrimSpace(text) == "":
			return atLine(key, "%v", errEmptyURL)
		case in.isNone(text):
			delete(own, in.Name) // drop a value that was merged from another entry
		}
		own.set(in, items...)
	}
	return nil
}

func (r *waitsReader) input(key *yaml.Node) (Input, error) {
	name := strings.ReplaceAll(strings.ToLower(strings.TrimSpace(key.Value)), "_", "-")
	if name == "type" {
		name = "targets"
	}
	var names []string
	for _, in := range r.inputs {
		if names = append(names, in.Name); in.Name == name {
			return in, nil
		}
	}
	nearest, _ := suggest.Nearest(name, names)
	return Input{}, atLine(key, "unknown key %q; the nearest is %q, and an entry takes: %s", key.Value, nearest, strings.Join(names, ", "))
}

func (r *waitsReader) value(in Input, n *yaml.Node) (items []string, err error) {
	isList := yamlnode.Follow(n).Kind == yaml.SequenceNode
	if isList && !in.List {
		return nil, atLine(n, "%s takes one value, not a list", in.Name)
	}
	for _, item := range yamlnode.Items(n) {
		if r.spent += len(item.Value) + len(item.Content) + 1; r.spent > 8*maxWaitsBytes {
			return nil, atLine(n, "its aliases expand to more than %d MiB, which is the limit", 8*maxWaitsBytes>>20)
		}
		switch {
		case item.Kind == yaml.ScalarNode && isList:
			items = append(items, item.Value)
		case item.Kind == yaml.ScalarNode:
			items = append(items, in.lines(item.Value)...)
		case item.Kind == yaml.MappingNode && (in.Name == "for" || in.Name == "for-any" || in.Name == "fail-on"):
			text, err := conditionMap(item)
			if err != nil {
				return nil, err
			}
			items = append(items, text)
		case item.Kind == yaml.MappingNode && in.Name == "selector": // as matchLabels is written
			for key, value := range yamlnode.Pairs(item) {
				if value.Kind != yaml.ScalarNode {
					return nil, atLine(item, "a selector is text, a list, or a map of labels, as in [app=web]")
				}
				items = append(items, key.Value+"="+value.Value)
			}
		default:
			return nil, atLine(item, "%s takes text; put it in quotes if it has \": \" or starts with a bracket", in.Name)
		}
	}
	return items, nil
}

// conditionMap turns Ansible's wait_condition into `condition=`.
func conditionMap(n *yaml.Node) (string, error) {
	const form = "as in {type: Progressing, status: Unknown, reason: DeploymentPaused}"
	parts := map[string]string{}
	for typed, value := range yamlnode.Pairs(n) {
		key := strings.ToLower(typed.Value)
		if !slices.Contains([]string{"type", "status", "reason"}, key) || value.Kind != yaml.ScalarNode {
			return "", atLine(typed, "unknown key %q; a condition takes type, status and reason, %s, and text with \": \" needs quotes", typed.Value, form)
		}
		if value.Tag != "!!null" {
			parts[key] = strings.TrimSpace(value.Value)
		}
	}
	if parts["type"] == "" {
		return "", atLine(n, "the condition has no type, %s", form)
	}
	var truth Bool
	status := cmp.Or(parts["status"], "True")
	if truth.UnmarshalText([]byte(status)) == nil { // Ansible's YAML reads yes and no as booleans
		status = map[Bool]string{true: "True", false: "False"}[truth]
	}
	text := "condition=" + parts["type"] + "=" + status
	if parts["reason"] != "" {
		text += ",reason=" + parts["reason"]
	}
	return text, nil
}
