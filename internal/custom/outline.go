package custom

import (
	"cmp"
	"strings"

	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/quote"
	"github.com/kubewait/kubewait/internal/verdict"
)

// outline summarises a field of a status that kubewait has no rule for. Such a status can hold a password, so the
// outline shows field names, and shows a value only if it is a plain word.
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

// errorIn formats a field that holds an error or a list of errors. It gives the first error's message, or an outline if
// there is no message.
func (c *Resource) errorIn(name string, v object.Value) string {
	first := append(v.List(), v)[0]
	return cmp.Or(c.Object.Quote(cmp.Or(first.Text(), first.Key("message").Text())), verdict.Brief(outline(name, v)))
}
