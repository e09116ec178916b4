package custom

import (
	"time"

	"github.com/kubewait/kubewait/internal/verdict"
)

// Rule is all that kubewait knows of one custom kind. Most are compiled from a Source, and a deployer writes its own in
// Go. The steps are asked in the order of their fields, and the first that holds decides. Any of them may be nil.
type Rule struct {
	// Stale finds a status that describes an earlier spec, where no observedGeneration shows that.
	Stale Step
	// InProgress keeps the object pending, whatever else it shows.
	InProgress Step
	Failures   []Failure
	// Paused is the usual signs of a pause for a rule in Go that leaves it nil.
	Paused Step
	// Current holds when the object is ready. Judge takes its place where the verdict needs more than a yes or a no.
	Current Step
	Judge   func(*Resource) verdict.Verdict

	// Settle is how long a status must stay as it is to count, for a controller that writes a wrong one for an instant.
	Settle time.Duration
	// Deploys marks a kind that runs the application, so that it must be ready when a deployer lists it.
	Deploys bool
	// Pods says what the object's pods must show, where its status runs ahead of them.
	Pods func(*Resource) PodCheck
	// Manages says what the object manages. Without it, that is what the object owns.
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
