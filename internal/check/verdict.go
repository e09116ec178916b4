// Package check gives verdicts: an object, the objects related to it and the time go in, a Verdict comes out.
// It does no I/O and reads no clock.
package check

import (
	"fmt"
	"time"
)

// State is how far an object has come. Pending is the zero value, so nothing passes by omission.
type State int

// The states of an object.
const (
	Pending State = iota
	Met
	Failed
	// LeftOut is an object that matches a selection and does not count in it, such as an evicted pod.
	LeftOut
)

// NotFound is the reason of an object, or a whole kind, that is not there.
const NotFound = "NotFound"

// Verdict is the judgement of one object at one moment. Its text holds no times, so it changes only when the cluster does.
type Verdict struct {
	State   State
	Reason  string
	Message string
	// Value is what a JSONPath selected, or an address.
	Value string
	// Note qualifies a pass, and Warning doubts one.
	Note, Warning string
	// Hint points at a likely slip in the inputs at once; Advice waits for a wait that ended badly.
	Hint, Advice string
	// Problems are what is wrong with the object's pods, worst first.
	Problems []Problem
	// Ready and Wanted count a workload's replicas.
	Ready, Wanted int
	// Recheck is how long from now the verdict may change with no event.
	Recheck time.Duration
	// Asked marks a failure that fail-on asked for, which no quorum tolerates.
	Asked bool
	// ByPods marks a failure that was read off other objects than the one judged.
	ByPods bool
}

func met(format string, args ...any) Verdict {
	return Verdict{State: Met, Message: fmt.Sprintf(format, args...)}
}

func pending(reason, format string, args ...any) Verdict {
	return Verdict{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

func failed(reason, format string, args ...any) Verdict {
	return Verdict{State: Failed, Reason: reason, Message: fmt.Sprintf(format, args...)}
}

func (v Verdict) noting(note string) Verdict {
	v.Note = note
	return v
}

func (v *Verdict) recheckIn(d time.Duration) {
	if d > 0 && (v.Recheck == 0 || d < v.Recheck) {
		v.Recheck = d
	}
}

// Count gives a number with its noun, as in "1 pod" and "3 pods".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// brief cuts a value from the cluster to a length that fits in a message.
func brief(text string) string {
	const most = 200
	if len(text) <= most {
		return text
	}
	return fmt.Sprintf("%.*s…", most, text)
}
