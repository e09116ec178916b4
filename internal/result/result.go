// Package result holds what a wait produces, as plain data: its result, its progress and its notes.
package result

import (
	"time"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Outcome is how a wait ended.
type Outcome string

// The outcomes.
const (
	Met       Outcome = "met"
	Timeout   Outcome = "timeout"
	Invalid   Outcome = "invalid"
	Failed    Outcome = "failed"
	Error     Outcome = "error"
	Cancelled Outcome = "cancelled"
)

// Result is the end of a wait.
type Result struct {
	Outcome Outcome
	Reason  verdict.Reason
	Message string
	Elapsed time.Duration
	// Objects are in the targets' order, and include those that were left out.
	Objects []Object
	// Unchecked is what a pass has left out, or what a strict wait has failed for.
	Unchecked []Unchecked
	// EmptyIn is the namespace of a selection that nothing matches.
	EmptyIn string
	// Shortfall says what a wait lacked beyond any one object, such as enough matches for min-count.
	Shortfall string
}

// Unchecked is a gap, and the object that it is about. One that is about an input has no Kind.
type Unchecked struct {
	Kind kinds.Resource
	object.Key
	verdict.Gap
}

func (u Unchecked) String() string {
	if u.Name == "" {
		return u.Message
	}
	return u.Kind.Singular() + "/" + u.Name + ": " + u.Message
}

// Cancellation is the result of a wait that a signal ended.
func Cancellation() Result {
	return Result{Outcome: Cancelled, Reason: verdict.Fault("Cancelled"), Message: "the wait was cancelled"}
}

// Object is an object and its verdict.
type Object struct {
	Kind kinds.Resource
	// Virtual is set for a kind that no cluster serves.
	Virtual *kinds.Virtual
	object.Key
	verdict.Verdict
	// Elapsed is when the object became met or failed. For a pending one it is the present.
	Elapsed time.Duration
	// Last is the last version that was seen, if any was.
	Last *object.Object
	// ArrivedAfter is when the expected change was first seen. It is 0 if the change was there at the first look.
	ArrivedAfter time.Duration
	// Children are the objects that it manages, with the cause of its own verdict first.
	Children []Object
	// Role is a child's effect on its parent, and IsCause marks the child whose failure or reason is its parent's.
	Role    verdict.Role
	IsCause bool
	// Blamed marks the target that the result's reason and message are about.
	Blamed bool
}

// String is the object's name as kubectl prints it.
func (o Object) String() string { return o.Kind.Singular() + "/" + o.Name }

// Cause follows the causes down from the object, and returns the path. It starts with the object itself.
func (o *Object) Cause() []*Object {
	path := []*Object{o}
	for len(o.Children) > 0 && o.Children[0].IsCause {
		o = &o.Children[0]
		path = append(path, o)
	}
	return path
}
