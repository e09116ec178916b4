package manifest

import (
	"bytes"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

	"github.com/kubewait/kubewait/internal/object"
)

// checkKeys refuses a duplicate key at an object's top level, and a duplicate name or namespace in its metadata. Two
// objects that were joined without --- look like that, and the second would hide the first. Deeper mappings are not
// checked, since charts often repeat a label and kubectl accepts that. before is added to each line number.
func (r *Reader) checkKeys(n *yaml.Node, before int) error {
	if r.Lenient {
		return nil
	}
	if n.Kind == yaml.SequenceNode {
		for _, item := range n.Content {
			if err := r.checkKeys(item, before); err != nil {
				return err
			}
		}
	}
	if n.Kind != yaml.MappingNode {
		return nil
	}
	err := repeatedKey(n, before, func(string) bool { return true })
	for i := 0; i+1 < len(n.Content) && err == nil; i += 2 {
		switch key, value := n.Content[i].Value, n.Content[i+1]; {
		case key == "items" && value.Kind == yaml.SequenceNode:
			err = r.checkKeys(value, before)
		case key == "metadata" && value.Kind == yaml.MappingNode:
			err = repeatedKey(value, before, func(key string) bool { return key == "name" || key == "namespace" })
		}
	}
	return err
}

func repeatedKey(mapping *yaml.Node, before int, matters func(key string) bool) error {
	values := map[string]*yaml.Node{}
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		key := mapping.Content[i]
		if key.Kind != yaml.ScalarNode || key.Tag == "!!merge" || !matters(key.Value) {
			continue
		}
		if first := values[key.Value]; first != nil {
			return fmt.Errorf("line %d: the key %.60q is given twice, first on line %d; if these are two objects, put a line of --- between them",
				before+key.Line, key.Value, before+first.Line)
		}
		values[key.Value] = key
	}
	return nil
}

// repeatedJSONKey returns a name that a JSON object has twice at its top level.
func repeatedJSONKey(data []byte) (name string, found bool) {
	dec := jsontext.NewDecoder(bytes.NewBuffer(data), object.Tolerant())
	if token, err := dec.ReadToken(); err != nil || token.Kind() != '{' {
		return "", false
	}
	seen := map[string]bool{}
	for dec.PeekKind() == '"' {
		token, _ := dec.ReadToken()
		if name = token.String(); seen[name] {
			return name, true
		}
		seen[name] = true
		_ = dec.SkipValue() // an error ends the loop
	}
	return "", false
}
