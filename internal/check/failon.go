package check

import (
	"cmp"
	"strconv"
	"time"

	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/podhealth"
	"github.com/kubewait/kubewait/internal/verdict"
)

// failOn returns a failed verdict if a fail-on condition has held for fail-on-grace. If the condition has held for less
// time, the verdict is pending with the reason FailOnGrace. Otherwise the verdict has no reason.
func failOn(in *Input) verdict.Verdict {
	var none verdict.Verdict
	for i, c := range in.FailOn {
		v := evaluateFailOn(in, c)
		if v.Reason == verdict.InvalidInput {
			return v
		}
		heldFor := in.History.lasted("FailOn"+strconv.Itoa(i), v.State == verdict.Met, in.Now)
		none.RecheckIn(v.Recheck)
		none.Hint = cmp.Or(none.Hint, v.Hint)
		if v.State != verdict.Met {
			continue
		}
		if pending, waiting := inFailOnGrace(in, heldFor, v.Message); waiting {
			none.Reason, none.Message = pending.Reason, pending.Message
			none.RecheckIn(pending.Recheck)
			continue
		}
		trigger := verdict.Failedf(cmp.Or(v.Reason, verdict.Fault("FailOn")), "fail-on holds: %s", v.Message)
		trigger.FromFailOn, trigger.SkipsConfirmation = true, in.FailOnGrace == 0 && readsOnlyTheObject(c)
		return trigger
	}
	return none
}

func readsOnlyTheObject(c condition.Condition) bool {
	return !needsObject(c) || condition.Is[condition.Status](c) || condition.Is[condition.Field](c)
}

// FailOnApplies reports whether a fail-on condition can ever hold for an object of the kind. It is always true for
// stuck, because a kind that cannot get stuck leaves nothing unchecked.
func (r *Rules) FailOnApplies(c condition.Condition, kind *Kind) bool {
	hasPods := kind.Pods != nil || kind.mayOwnPods && kind.deployer == nil
	switch c.(type) {
	case condition.Log, condition.Unschedulable:
		return hasPods
	case condition.Superseded:
		return r.Expects() || !r.Managed && (kind.Pods != nil || kind.Template != nil || kind.Virtual != nil)
	}
	return true
}

// inFailOnGrace reports whether a fail-on condition that holds is still within fail-on-grace. The object cannot pass
// until the condition clears.
func inFailOnGrace(in *Input, heldFor time.Duration, what string) (verdict.Verdict, bool) {
	v := verdict.Pendingf(verdict.FailOnGrace, "fail-on holds, for less than fail-on-grace (%s) so far: %s", in.FailOnGrace, what)
	v.Recheck = in.FailOnGrace - heldFor
	return v, v.Recheck > 0 && !in.Once
}

// evaluateFailOn is like evaluate, with two differences for fail-on: log= holds when any one pod matches, and delete
// does not hold for an object that never existed.
func evaluateFailOn(in *Input, c condition.Condition) verdict.Verdict {
	switch c := c.(type) {
	case condition.Log:
		return loggedByAnyPod(in, c.Pattern)
	case condition.Delete:
		if in.History.gone && (in.FailOnGrace == 0 || in.Object == nil) {
			return verdict.Metf("it was deleted")
		}
		return verdict.Verdict{}
	}
	return evaluate(in, c)
}

// judgeUnschedulable is met when the scheduler has found no node for a current pod.
func judgeUnschedulable(in *Input) verdict.Verdict {
	for _, pod := range podsOf(in, lookup.Purpose{Input: "fail-on=unschedulable"}).Current {
		if c := podhealth.NotScheduled(pod); c.Reason == "Unschedulable" && in.isToBlame(pod) {
			v := verdict.Metf("pod/%s is unschedulable", pod.Name)
			v.Reason = verdict.Unschedulable
			return v
		}
	}
	return verdict.Verdict{}
}
