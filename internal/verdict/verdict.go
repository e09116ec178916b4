// Package verdict holds the judgement of one object as plain data. The rules make verdicts, and the engine counts them.
package verdict

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// State is how far an object has come. Pending is the zero value, so an object that was never judged cannot pass.
type State int

// The states of an object.
const (
	Pending State = iota
	Met
	Failed
	// LeftOut is an object that does not count in its wait, such as an evicted pod in a selection.
	LeftOut
	// Unchecked is a managed object that could not be judged, or is not waited for. It is not ready, and it does not
	// hold up its parent.
	Unchecked
	// States is how many states there are.
	States
)

// Passes reports whether a child in this state lets its parent be met.
func (s State) Passes() bool { return s == Met || s == Unchecked }

// Role says how a child's verdict affects its parent's.
type Role int

const (
	// Explains means that the object is only shown.
	Explains Role = iota
	// CanFail means that the object can fail its parent while the parent is not ready itself.
	CanFail
	// Required means that the object must be ready too, and that its failure fails its parent.
	Required
)

// Verdict is the judgement of one object at one moment. Its text holds no times, so it changes only when the cluster
// does.
type Verdict struct {
	State   State
	Reason  Reason
	Message string
	// Rule says which rule for a custom resource has given the verdict.
	Rule string
	// Value is what a JSONPath selected, or an address.
	Value string
	// URL is where a person would open an Ingress or a route.
	URL string
	// Note qualifies a pass, and Warning is logged as a warning when the wait ends.
	Note, Warning string
	// Hint is printed at once, because an input is probably wrong. Advice is printed only if the wait does not pass.
	Hint, Advice string
	// LacksSecret names a Secret that one of the object's pods cannot start without.
	LacksSecret string
	// Problems are what is wrong with the object's pods, worst first.
	Problems []Problem
	// Ready and Wanted count a workload's replicas.
	Ready, Wanted int
	Live
	// Gaps are what a pass on this verdict would leave unchecked.
	Gaps []Gap
	// Notices are told to the user during the wait, each once.
	Notices []Notice
	// Recheck is how long from now the verdict may change with no event.
	Recheck time.Duration
	// FromFailOn marks a failure that a fail-on condition caused. A quorum does not tolerate those.
	FromFailOn bool
	// LooksFailed marks a pass of an object whose status still shows an earlier failure. A parent's controller, such as
	// Argo CD, may report Degraded because of that status.
	LooksFailed bool
	// KeepsReason marks a failure that keeps its own reason and message, even when a child's failure explains it.
	KeepsReason bool
	// SkipsConfirmation marks a fail-on condition that was seen to hold on the object itself. That failure is final
	// whatever the object shows next, so it is the only failure that the engine does not confirm with a new list.
	SkipsConfirmation bool
}

// Live is what an object runs.
type Live struct {
	// Images are as its pod template writes them.
	Images   []string
	Revision string
	// Serving are the images of the Ready pods of a workload that is not ready itself.
	Serving []string
	// Deployed is set for a deployer.
	Deployed *Deployed
	// Arrived names the expected change once the object has it, as in "image nginx:2".
	Arrived string
	// Later names both commits when a later commit counts as the expected commit.
	Later string
	// RunBegan, if set, is when the object's current run began. Older events belong to an earlier change.
	RunBegan time.Time
	// Changes are how the pod template differs from the previous revision's.
	Changes []string
}

// Deployed is what a deployer has done, in words.
type Deployed struct {
	// Version names what it has applied, as in "commit 4f2a9c1", and Done is as in "synced commit 4f2a9c1".
	Version, Done string
	// Source names the source object that has fetched the expected revision, and Fetched is as in "fetched commit
	// 4f2a9c1".
	Source, Fetched string
}

// Message says in a sentence what the deployer has done. It returns "" if that is not known.
func (d *Deployed) Message() string {
	if d.Done == "" {
		return ""
	}
	return "it has " + d.Done
}

// Notice is a fact about an object that is worth a line of log.
type Notice struct {
	Warning bool
	// Topic identifies a notice, so that each notice is printed once. If Topic is empty, Text identifies the notice.
	Topic, Text string
}

// Metf returns a verdict that is met.
func Metf(format string, args ...any) Verdict {
	return Verdict{State: Met, Message: fmt.Sprintf(format, args...)}
}

// Pendingf returns a verdict that is pending.
func Pendingf(reason Reason, format string, args ...any) Verdict {
	return Verdict{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Failedf returns a verdict that is failed.
func Failedf(reason Reason, format string, args ...any) Verdict {
	return Verdict{State: Failed, Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// WithNote returns the verdict with a note.
func (v Verdict) WithNote(note string) Verdict {
	v.Note = note
	return v
}

// WithAdvice returns the verdict with advice.
func (v Verdict) WithAdvice(advice string) Verdict {
	v.Advice = advice
	return v
}

// WithCountsOf returns the verdict with the replica counts of another.
func (v Verdict) WithCountsOf(other Verdict) Verdict {
	v.Ready, v.Wanted = other.Ready, other.Wanted
	return v
}

// RecheckIn schedules another judgement after d, unless an earlier judgement is already scheduled.
func (v *Verdict) RecheckIn(d time.Duration) {
	if d > 0 && (v.Recheck == 0 || d < v.Recheck) {
		v.Recheck = d
	}
}

// WorstProblem returns the first of the pods' problems. It reports false if there is no problem, or if the first is
// Routine.
func (v *Verdict) WorstProblem() (Problem, bool) {
	if len(v.Problems) == 0 || v.Problems[0].Severity == Routine {
		return Problem{}, false
	}
	return v.Problems[0], true
}

// Join is met when all the parts are. Otherwise it is pending, with the messages of the parts that are pending.
func Join(parts []Verdict, separator string) Verdict {
	if len(parts) == 1 {
		return parts[0]
	}
	whole := Verdict{State: Met}
	if slices.ContainsFunc(parts, func(v Verdict) bool { return v.State != Met }) {
		whole.State = Pending
	}
	var messages []string
	for _, v := range parts {
		if v.Reason == InvalidInput {
			return v
		}
		whole.Value, whole.Hint, whole.Rule = cmp.Or(whole.Value, v.Value), cmp.Or(whole.Hint, v.Hint), cmp.Or(whole.Rule, v.Rule)
		whole.Ready, whole.Wanted = max(whole.Ready, v.Ready), max(whole.Wanted, v.Wanted)
		whole.RecheckIn(v.Recheck)
		whole.Gaps = append(whole.Gaps, v.Gaps...)
		if v.State == whole.State && !slices.Contains(messages, v.Message) {
			messages = append(messages, v.Message)
			whole.Reason, whole.Advice = cmp.Or(whole.Reason, v.Reason), cmp.Or(whole.Advice, v.Advice)
			whole.Note, whole.Warning = cmp.Or(whole.Note, v.Note), cmp.Or(whole.Warning, v.Warning)
		}
	}
	whole.Message = strings.Join(messages, separator)
	return whole
}
