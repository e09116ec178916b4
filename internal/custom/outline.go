package custom

import (
	"cmp"
	"strings"

	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/quote"
	"github.com/kubewait/kubewait/internal/verdict"
)

// outline shows a field of a status that kubewait does not know. Such a status can hold a password, so the outline has the
// names of the fields, and only those values that are plain words.
func outline(name string, v object.Value) string {
	var parts []string
	switch items := v.List(); {
	case v.Empty():
		return "empty"
	case quote.IsPlain(name, v.Text()):
		return v.Text()
	case len(items) > 0:
		for _, item := range items {
			parts = append(parts, outline(name, item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case v.Text() != "":
		return "…"
	}
	for _, key := range v.Keys() {
		parts = append(parts, key+" is "+outline(name+"."+key, v.Key(key)))
	}
	if name == "" {
		return strings.Join(parts, ", ")
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

// errorIn shows a field that holds an error or a list of errors: by the first one's message, or else in outline.
func (c *Resource) errorIn(name string, v object.Value) string {
	first := append(v.List(), v)[0]
	return cmp.Or(c.Object.Quote(cmp.Or(first.Text(), first.Key("message").Text())), verdict.Brief(outline(name, v)))
}
