package object

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Tolerant accepts the JSON that Kubernetes accepts: repeated names and broken UTF-8.
func Tolerant() json.Options {
	return json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// Unmarshal decodes JSON into v. Files written by hand have `version: 1` and `status: True` where the API has strings.
// So if decoding fails, a slower second pass accepts any scalar as a string. An API server's output never needs that
// pass.
func Unmarshal[T any](data []byte, v *T) error {
	if json.Unmarshal(data, v, Tolerant()) == nil {
		return nil
	}
	*v = *new(T)
	return json.Unmarshal(data, v, Tolerant(), json.WithUnmarshalers(json.UnmarshalFromFunc(scalarAsString)))
}

func scalarAsString(dec *jsontext.Decoder, s *string) error {
	switch kind := dec.PeekKind(); kind {
	case '{', '[':
		return fmt.Errorf("found %s where text belongs", kind)
	case 'n':
		return dec.SkipValue()
	}
	token, err := dec.ReadToken()
	if err == nil {
		*s = token.String()
	}
	return err
}

// span is the position of a field's value in the JSON text that is being decoded. It starts at the end of the field's
// name, so it includes the colon.
type span struct{ start, end int64 }

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (s *span) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	s.start = dec.InputOffset()
	err := dec.SkipValue()
	s.end = dec.InputOffset()
	return err
}

// cutFrom returns a copy of the text with null in place of the value.
func (s span) cutFrom(text []byte) []byte {
	if s == (span{}) {
		return slices.Clone(text)
	}
	return slices.Concat(text[:s.start], []byte(":null"), text[s.end:])
}

// Generation is a generation or an observedGeneration, which operators write as a number or as a string.
// Anything else, such as the hash that some write there, leaves it unknown.
type Generation struct {
	N     int64
	Known bool
}

// ParseGeneration reads a generation from its text.
func ParseGeneration(text string) Generation {
	n, err := strconv.ParseInt(strings.TrimSuffix(strings.Trim(text, `" `), ".0"), 10, 64)
	return Generation{N: n, Known: err == nil}
}

// UnmarshalJSON implements json.Unmarshaler.
func (g *Generation) UnmarshalJSON(data []byte) error {
	*g = ParseGeneration(string(data))
	return nil
}

// Behind reports whether g is known to be older than current.
func (g Generation) Behind(current Generation) bool {
	return g.Known && current.Known && g.N < current.N
}

// Timestamp is a time as the API writes it: RFC 3339, cut to the second.
type Timestamp string

// Time is the zero time for a missing or malformed timestamp.
func (t Timestamp) Time() (parsed time.Time) {
	if t != "" {
		parsed, _ = time.Parse(time.RFC3339, string(t))
	}
	return parsed
}

// UnmarshalJSON implements json.Unmarshaler. It takes any value, since a timestamp's form never decides anything.
func (t *Timestamp) UnmarshalJSON(data []byte) error {
	if *t = ""; string(data) != "null" {
		*t = Timestamp(strings.Trim(string(data), `"`))
	}
	return nil
}
