// Package yamlnode walks parsed YAML, for the inputs whose errors have to give a line.
package yamlnode

import (
	"cmp"
	"iter"

	"go.yaml.in/yaml/v3"
)

// Follow returns what an alias stands for, and any other node as it is.
func Follow(n *yaml.Node) *yaml.Node { return cmp.Or(n.Alias, n) }

// Items returns the items of a sequence, without nulls. Any other node is treated as a sequence of one item.
func Items(n *yaml.Node) (items []*yaml.Node) {
	all := []*yaml.Node{n}
	if n = Follow(n); n.Kind == yaml.SequenceNode {
		all = n.Content
	}
	for _, item := range all {
		if item = Follow(item); item.Tag != "!!null" {
			items = append(items, item)
		}
	}
	return items
}

// Pairs yields the keys and values of a map, and nothing for any other node.
func Pairs(n *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		for i := 0; n.Kind == yaml.MappingNode && i < len(n.Content); i += 2 {
			if !yield(n.Content[i], Follow(n.Content[i+1])) {
				return
			}
		}
	}
}
