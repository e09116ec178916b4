package recording

import (
	"maps"
	"reflect"
	"strings"
)

// document is a decoded JSON object. The objects within it are plain maps.
type document map[string]any

// get follows a path of names that are separated by dots. It returns nil where there is nothing.
func (d document) get(path string) any {
	var value any = map[string]any(d)
	for name := range strings.SplitSeq(path, ".") {
		parent, _ := value.(map[string]any)
		value = parent[name]
	}
	return value
}

func (d document) text(path string) string {
	text, _ := d.get(path).(string)
	return text
}

func (d document) part(path string) document {
	part, _ := d.get(path).(map[string]any)
	return part
}

func (d document) list(path string) (parts []document) {
	items, _ := d.get(path).([]any)
	for _, item := range items {
		if part, ok := item.(map[string]any); ok {
			parts = append(parts, part)
		}
	}
	return parts
}

// drop removes the fields that are named, with spaces between them.
func (d document) drop(names string) {
	for name := range strings.FieldsSeq(names) {
		delete(d, name)
	}
}

// patched returns a copy with a JSON merge patch (RFC 7386) applied. It shares the parts that do not change.
func (d document) patched(patch document) document {
	out := document{}
	maps.Copy(out, d)
	for name, value := range patch {
		switch value := value.(type) {
		case nil:
			delete(out, name)
		case map[string]any:
			old, _ := out[name].(map[string]any)
			out[name] = map[string]any(document(old).patched(value))
		default:
			out[name] = value
		}
	}
	return out
}

// patchTo returns the JSON merge patch that turns d into next. A merge patch cannot set a null, so next may have none
// outside its lists.
func (d document) patchTo(next document) document {
	patch := document{}
	for name := range d {
		if _, kept := next[name]; !kept {
			patch[name] = nil
		}
	}
	for name, value := range next {
		old, wasObject := d[name].(map[string]any)
		switch object, isObject := value.(map[string]any); {
		case reflect.DeepEqual(d[name], value):
		case wasObject && isObject:
			patch[name] = map[string]any(document(old).patchTo(object))
		default:
			patch[name] = value
		}
	}
	return patch
}

// dropNulls removes every field that is null, at any depth.
func dropNulls(value any) {
	switch value := value.(type) {
	case map[string]any:
		maps.DeleteFunc(value, func(_ string, field any) bool { return field == nil })
		for _, field := range value {
			dropNulls(field)
		}
	case []any:
		for _, item := range value {
			dropNulls(item)
		}
	}
}
