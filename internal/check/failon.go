package check

import (
	"cmp"

	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// failOn returns a failed verdict if a fail-on condition holds.
func (e *evaluation) failOn() verdict.Verdict {
	var none verdict.Verdict
	for _, c := range e.FailOn {
		v := e.evaluateFailOn(c)
		if v.Reason == verdict.InputError {
			return v
		}
		if v.State == verdict.Met {
			trigger := verdict.Failedf(cmp.Or(v.Reason, "FailOn"), "fail-on holds: %s", v.Message)
			trigger.FromFailOn, trigger.FromRelated = true, v.FromRelated
			return trigger
		}
		none.RecheckIn(v.Recheck)
		none.Hint = cmp.Or(none.Hint, v.Hint)
	}
	return none
}

// evaluateFailOn is evaluate with the meanings that fail-on gives: one pod's log is enough, and an object that was
// never there has not been deleted.
func (e *evaluation) evaluateFailOn(c condition.Condition) verdict.Verdict {
	switch c := c.(type) {
	case condition.Log:
		return e.loggedByAnyPod(c.Pattern)
	case condition.Delete:
		if e.History.gone {
			return verdict.Metf("it was deleted")
		}
		return verdict.Verdict{}
	}
	return e.evaluate(c)
}

// unschedulable is met when the scheduler has found no node for a current pod.
func (e *evaluation) unschedulable() verdict.Verdict {
	for _, pod := range e.pods(Purpose{Input: "fail-on=unschedulable"}).current {
		if c := notScheduled(pod); c.Reason == "Unschedulable" && e.blamable(pod) {
			v := verdict.Metf("pod/%s is unschedulable", pod.Name)
			v.Reason, v.FromRelated = c.Reason, true
			return v
		}
	}
	return verdict.Verdict{}
}

func notScheduled(pod *object.Object) object.Condition {
	if c := pod.Pod.Status.Conditions.Get("PodScheduled"); c.False() {
		return c
	}
	return object.Condition{}
}
