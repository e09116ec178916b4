package custom

import (
	"time"

	"github.com/kubewait/kubewait/internal/verdict"
)

// Rule is all that kubewait knows of one custom kind. Most rules are compiled from a Source, and deployers write theirs
// in Go. The steps are evaluated in the order of the fields, and the first step that holds decides. Any step may be
// nil.
type Rule struct {
	// Stale finds a status that describes an earlier spec, where no observedGeneration shows that.
	Stale Step
	// InProgress keeps the object pending, whatever else it shows.
	InProgress Step
	Failures   []Failure
	// Paused holds when the object is paused. If a rule in Go leaves it nil, isPaused is used.
	Paused Step
	// Current holds when the object is ready. Judge takes its place where the verdict needs more than a yes or a no.
	Current Step
	Judge   func(*Resource) verdict.Verdict

	// Settle is how long a status must stay unchanged to count. It is for a controller that briefly writes a wrong
	// status.
	Settle time.Duration
	// Deploys marks a kind that runs the application, so that it must be ready when a deployer lists it.
	Deploys bool
	// Pods says what to check in the object's pods, for a kind whose status reports ready before the pods are.
	Pods func(*Resource) PodCheck
	// Manages says what the object manages. If it is nil, the object's children are found by owner references.
	Manages func(*Resource) Management

	// ignoresGeneration is for a kind whose observedGeneration does not say which spec the status is of.
	ignoresGeneration bool
	// source is nil for a rule that is written in Go.
	source  *Source
	message *expression
	// userName names the kind of a rule that is the user's or Flux's. It is empty for a built-in one.
	userName string
}

// Step is one question that a rule asks of an object.
type Step interface {
	// ask gives a verdict that is met if the step holds, with what it saw as the message.
	ask(*Resource) verdict.Verdict
}

// Failure is a state that ends a wait.
type Failure struct {
	Reason string
	When   Step
	// MayClear gives the state error-grace.
	MayClear bool
}

// TerminalState is the reason of a failure that the kind's API calls final.
const TerminalState = "TerminalState"

// Source returns the rule as it is written, or nil for a rule in Go.
func (r *Rule) Source() *Source { return r.source }

// IsStatic reports whether objects of the rule's kind are ready as soon as they exist.
func (r *Rule) IsStatic() bool {
	s := r.source
	return s != nil && s.Current == "true" && s.Stale+s.InProgress+s.Failed+s.Error+s.Paused == ""
}
