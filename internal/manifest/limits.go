package manifest

import (
	"bytes"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/kubewait/kubewait/internal/object"
)

// The limits, which docs/limits.md states.
const (
	MaxBytes   = 64 << 20
	MaxObjects = 50_000
	MaxDepth   = 200
	// MaxNodes bounds the memory for one document or object. MaxTotalNodes bounds the time to parse all the YAML.
	MaxNodes      = 2_000_000
	MaxTotalNodes = 6_000_000
)

var (
	errTooMany       = fmt.Errorf("there are more than %d objects, which is the limit", MaxObjects)
	errTooDeep       = fmt.Errorf("it is nested more than %d levels deep, which is the limit", MaxDepth)
	errTooManyValues = fmt.Errorf("a document has more than %d values, which is the limit; split it with ---", MaxNodes)
	errExpands       = fmt.Errorf("with what aliases expand to, the YAML has more than %d values or %d MiB, which is the limit", MaxTotalNodes, 2*MaxBytes>>20)
)

// expansion counts what YAML becomes once its aliases are followed.
type expansion struct{ nodes, bytes int }

func (e *expansion) add(text string) error {
	if e.nodes, e.bytes = e.nodes+1, e.bytes+len(text); e.nodes > MaxTotalNodes || e.bytes > 2*MaxBytes {
		return errExpands
	}
	return nil
}

func tooDeep(data []byte) bool {
	dec := jsontext.NewDecoder(bytes.NewBuffer(data), object.Tolerant())
	for dec.StackDepth() <= MaxDepth {
		if _, err := dec.ReadToken(); err != nil {
			return false
		}
	}
	return true
}

// hasTooManyValues reports whether a JSON object has more than MaxNodes values. Values under the top-level field except
// are not counted.
func hasTooManyValues(data []byte, except string) bool {
	if len(data) <= MaxNodes {
		return false
	}
	dec := jsontext.NewDecoder(bytes.NewBuffer(data), object.Tolerant())
	for range MaxNodes {
		token, err := dec.ReadToken()
		if err != nil {
			return false
		}
		if _, n := dec.StackIndex(dec.StackDepth()); dec.StackDepth() == 1 && n%2 == 1 && except != "" && token.String() == except {
			_ = dec.SkipValue()
		}
	}
	return true
}
