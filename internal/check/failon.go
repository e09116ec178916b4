package check

import (
	"cmp"
	"strconv"
	"time"

	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// failOn returns a failed verdict if a fail-on condition holds, and a pending one with a reason while that is within
// fail-on-grace.
func (e *evaluation) failOn() verdict.Verdict {
	var none verdict.Verdict
	for i, c := range e.FailOn {
		v := e.evaluateFailOn(c)
		if v.Reason == verdict.InvalidInput {
			return v
		}
		heldFor := e.History.lasted("FailOn"+strconv.Itoa(i), v.State == verdict.Met, e.Now)
		none.RecheckIn(v.Recheck)
		none.Hint = cmp.Or(none.Hint, v.Hint)
		if v.State != verdict.Met {
			continue
		}
		if pending, waiting := e.inFailOnGrace(heldFor, v.Message); waiting {
			none.Reason, none.Message = pending.Reason, pending.Message
			none.RecheckIn(pending.Recheck)
			continue
		}
		trigger := verdict.Failedf(cmp.Or(v.Reason, verdict.Fault("FailOn")), "fail-on holds: %s", v.Message)
		trigger.FromFailOn, trigger.Witnessed = true, e.FailOnGrace == 0 && readsOnlyTheObject(c)
		return trigger
	}
	return none
}

func readsOnlyTheObject(c condition.Condition) bool {
	return !needsObject(c) || condition.Is[condition.Status](c) || condition.Is[condition.Field](c)
}

// inFailOnGrace reports whether a fail-on condition may still clear. The object cannot pass until it has.
func (e *evaluation) inFailOnGrace(heldFor time.Duration, what string) (verdict.Verdict, bool) {
	v := verdict.Pendingf(verdict.FailOnGrace, "fail-on holds, for less than fail-on-grace (%s) so far: %s", e.FailOnGrace, what)
	v.Recheck = e.FailOnGrace - heldFor
	return v, v.Recheck > 0 && !e.Once
}

// evaluateFailOn is evaluate with the meanings that fail-on gives: one pod's log is enough, and an object that was
// never there has not been deleted.
func (e *evaluation) evaluateFailOn(c condition.Condition) verdict.Verdict {
	switch c := c.(type) {
	case condition.Log:
		return e.loggedByAnyPod(c.Pattern)
	case condition.Delete:
		if e.History.gone && (e.FailOnGrace == 0 || e.Object == nil) {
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
			v.Reason = verdict.Unschedulable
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
