package object

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	kjson "k8s.io/apimachinery/pkg/util/json"
)

// Value is a field of an unstructured object. Every method accepts any JSON type, so a field of an unexpected type
// reads as missing.
type Value struct{ v any }

// ValueOf wraps decoded JSON.
func ValueOf(v any) Value { return Value{v} }

// Key returns one field of a map.
func (v Value) Key(name string) Value {
	fields, _ := v.v.(map[string]any)
	return Value{fields[name]}
}

// Get follows a path of field names joined by dots.
func (v Value) Get(path string) Value {
	for name := range strings.SplitSeq(path, ".") {
		v = v.Key(name)
	}
	return v
}

// Keys returns a map's field names in order.
func (v Value) Keys() []string {
	fields, _ := v.v.(map[string]any)
	return slices.Sorted(maps.Keys(fields))
}

// List returns a list's items.
func (v Value) List() []Value {
	items, _ := v.v.([]any)
	list := make([]Value, len(items))
	for i, item := range items {
		list[i] = Value{item}
	}
	return list
}

// Exists reports whether the field is there and not null.
func (v Value) Exists() bool { return v.v != nil }

// Empty reports whether the field is missing or holds nothing: "", [] or a map of empty fields.
func (v Value) Empty() bool {
	switch x := v.v.(type) {
	case map[string]any:
		for _, field := range x {
			if !(Value{field}).Empty() {
				return false
			}
		}
		return true
	case []any:
		return len(x) == 0
	}
	return v.v == nil || v.v == ""
}

// Text is a scalar as it would be typed, and "" for anything else.
func (v Value) Text() string {
	switch x := v.v.(type) {
	case string:
		return x
	case bool:
		return strconv.FormatBool(x)
	case int64:
		return strconv.FormatInt(x, 10)
	case float64:
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return ""
}

// String is a scalar's text, and JSON for a map or a list.
func (v Value) String() string {
	switch v.v.(type) {
	case map[string]any, []any:
		var out strings.Builder
		enc := json.NewEncoder(&out)
		enc.SetEscapeHTML(false)
		_ = enc.Encode(v.v) // what was decoded from JSON encodes again
		return strings.TrimSpace(out.String())
	}
	return v.Text()
}

// Int reads a whole number, also from a string.
func (v Value) Int() (n int64, ok bool) {
	n, err := strconv.ParseInt(v.Text(), 10, 64)
	return n, err == nil
}

// Time reads a timestamp, and is the zero time for anything else.
func (v Value) Time() time.Time { return Timestamp(v.Text()).Time() }

// True reports whether the field is true or "True".
func (v Value) True() bool { return strings.EqualFold(v.Text(), "true") }

// ParseValue decodes JSON, with whole numbers as int64. What is malformed reads as missing.
func ParseValue(data []byte) (v Value) {
	_ = kjson.Unmarshal(data, &v.v)
	return v
}

// SameAs reports whether two values would be equal as Go structs with omitempty, where a zero field equals a missing
// field. The fields named in freeForm hold arbitrary JSON. Inside those fields, only null and {} equal a missing field.
func (v Value) SameAs(other Value, freeForm ...string) bool {
	// Most values are identical, and DeepEqual finds that much faster.
	return reflect.DeepEqual(v.v, other.v) || v.sameAs(other, freeForm, false)
}

// SameJSON is SameAs for values inside a free-form field.
func (v Value) SameJSON(other Value) bool { return v.sameAs(other, nil, true) }

func (v Value) sameAs(other Value, freeForm []string, exact bool) bool {
	switch x, y := v.List(), other.List(); {
	case len(x)+len(y) > 0:
		return slices.EqualFunc(x, y, func(a, b Value) bool { return a.sameAs(b, freeForm, exact) })
	case len(v.Keys())+len(other.Keys()) > 0:
		return !slices.ContainsFunc(append(v.Keys(), other.Keys()...), func(key string) bool {
			return !v.Key(key).sameAs(other.Key(key), freeForm, exact || slices.Contains(freeForm, key))
		})
	case exact:
		isNothing := func(v Value) bool { return !v.Exists() || reflect.DeepEqual(v.v, map[string]any{}) }
		return isNothing(v) && isNothing(other) || reflect.DeepEqual(v.v, other.v)
	}
	isZero := func(v Value) bool { return v.Empty() || v.v == false || v.v == int64(0) }
	return v.Text() == other.Text() || isZero(v) && isZero(other)
}
