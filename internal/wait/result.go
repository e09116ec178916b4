package wait

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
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
	Outcome         Outcome
	Reason, Message string
	Elapsed         time.Duration
	// Objects are in the targets' order, and include those that were left out.
	Objects []Object
	// Shortfall says what a wait lacked beyond any one object: enough matches, or enough time unbroken.
	Shortfall string
}

// Object is an object and its verdict.
type Object struct {
	Kind kinds.Resource
	object.Key
	check.Verdict
	// Elapsed is when it became met or failed, and for a pending one the present.
	Elapsed time.Duration
	// Last is the last version that was seen, if any was.
	Last *object.Object
}

// String is the object's name as kubectl prints it.
func (o Object) String() string { return o.Kind.Singular() + "/" + o.Name }

func (m *member) report() Object {
	e := m.run.engine
	o := Object{Kind: m.kind, Key: m.key, Verdict: m.verdict, Elapsed: e.now.Sub(e.start), Last: m.last}
	if m.kind.Kind == "" {
		o.Kind = m.target.Kind.Guess()
	}
	if m.target.Saved != nil {
		o.Last = m.target.Saved
	}
	if o.State == check.Met || o.State == check.Failed {
		o.Elapsed = m.decidedAt.Sub(e.start)
	}
	return o
}

func (e *Engine) finish(result Result) {
	if e.result != nil {
		return
	}
	result.Elapsed = e.now.Sub(e.start)
	met := map[identity]bool{}
	for _, r := range e.runs {
		for _, t := range r.targets {
			for m := range t.each {
				// An object that meets two waits is reported once.
				if id := (identity{m.kind.ID(), m.key}); m.verdict.State == check.Met && len(e.runs) > 1 {
					if met[id] {
						continue
					}
					met[id] = true
				}
				result.Objects = append(result.Objects, m.report())
			}
		}
	}
	if result.Outcome == Met {
		result.Reason, result.Message = "ConditionsMet", metMessage(result.Objects)
	}
	e.result = &result
}

func metMessage(objects []Object) string {
	n, last := 0, 0
	for i := range objects {
		if objects[i].State == check.Met {
			n, last = n+1, i
		}
	}
	if n == 1 {
		return objects[last].String() + " met the conditions"
	}
	return check.Count(n, "object") + " met the conditions"
}

func (r *run) failure(m *member) Result {
	m.verdict.State = check.Failed // a left-out pod too, when its Job is the cause
	o := m.report()
	message := fmt.Sprintf("%s failed: %s", o, o.Message)
	if len(o.Problems) > 0 && !o.Problems[0].Routine() {
		message += "; " + o.Problems[0].Summary
	}
	if o.Advice != "" {
		message += "; " + o.Advice
	}
	return Result{Outcome: Failed, Reason: o.Reason, Message: message}
}

// timedOut describes a run that is not met. With early set it was appear-timeout that ran out.
func (r *run) timedOut(early bool) Result {
	result := Result{Outcome: Timeout}
	var first *Object
	pending := 0
	for _, t := range r.targets {
		for m := range t.each {
			if state := m.verdict.State; state == check.Met || state == check.LeftOut || early && !m.neverSeen {
				continue
			}
			if pending++; first == nil {
				first = new(m.report())
			}
		}
	}
	subject := r.describe()
	result.Reason, result.Shortfall = r.shortfall()
	why := result.Shortfall
	if first != nil {
		subject, why = first.Kind.Plural+"/"+first.Name, first.Message
		result.Reason = cmp.Or(first.Reason, "NotMet")
		if pending > 1 {
			subject += fmt.Sprintf(" and %d more", pending-1)
		}
	}
	result.Message = fmt.Sprintf("timed out waiting for the condition on %s: %s", subject, why)
	if early {
		result.Reason, result.Shortfall = check.NotFound, fmt.Sprintf("gave up after appear-timeout (%s)", r.AppearTimeout)
		result.Message += "; " + result.Shortfall
	}
	return result
}

func (r *run) shortfall() (reason, message string) {
	n := r.matching()
	for _, t := range r.selecting {
		if k := t.kind; k.resources == nil || k.absent || k.doubt != "" && r.Deletes() {
			return check.NotFound, k.why()
		}
	}
	switch {
	case r.holds() && r.StableFor > 0:
		return "NotStable", fmt.Sprintf("the conditions hold, but have not held unbroken for stable-for (%s)", r.StableFor)
	case r.holds():
		return "NotConfirmed", "the conditions did not hold long enough to be confirmed"
	case len(r.selecting) == 0:
		return "NotMet", ""
	case n == 0 && r.bySelector[check.LeftOut] > 0:
		return check.NotFound, fmt.Sprintf("all that matches %s is left out", r.describe())
	case n == 0:
		return check.NotFound, fmt.Sprintf("nothing matches %s %s", r.describe(), r.where())
	case n < r.MinCount:
		return "TooFew", fmt.Sprintf("%d match %s, and min-count is %d", n, r.describe(), r.MinCount)
	case r.Quorum.N > 0:
		return "TooFew", fmt.Sprintf("%d of %d meet the conditions, and the quorum is %d", r.bySelector[check.Met], n, r.Quorum.Of(n))
	}
	return "NotMet", ""
}

// describe gives the selections as they would be typed, or else the first target.
func (r *run) describe() string {
	if len(r.selecting) == 0 {
		o := r.targets[0].members[0].report()
		return o.Kind.Plural + "/" + o.Name
	}
	var names []string
	for _, t := range r.selecting {
		if len(t.kind.resources) == 1 {
			names = append(names, t.kind.resources[0].Plural)
		} else {
			names = append(names, t.Kind.String())
		}
	}
	text := strings.Join(names, ",")
	if !r.Selector.Empty() {
		text += " -l " + r.Selector.String()
	}
	if r.Fields != "" {
		text += " --field-selector " + r.Fields
	}
	return text
}

func (r *run) where() string {
	t := r.selecting[0]
	if t.namespace() == "" || !slices.ContainsFunc(t.kind.resources, func(k kinds.Resource) bool { return k.Namespaced }) {
		return "in the cluster"
	}
	return "in namespace " + t.namespace()
}
