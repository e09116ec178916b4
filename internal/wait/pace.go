package wait

import (
	"time"

	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// restAfter returns the length of a rest: how long routine changes are batched after a judgement that read this many
// objects. Judging an owner of n objects again on each of their changes would cost n² in total. A rest that grows with
// n keeps the cost to a fixed share of the time. The price is that a new child, a pod's change, or a pass that depends
// on pods alone can show up to one rest later.
func restAfter(objectsRead int) time.Duration {
	const fewObjects, longestRest = 100, 5 * time.Second
	if objectsRead < fewObjects {
		return 0
	}
	return min(longestRest, time.Duration(objectsRead)*time.Millisecond)
}

// rest starts a member's rest after a judgement. The rest is shorter if the member's own object passes and only related
// objects block it, as when a workload's status arrives before its last pod's update.
func (m *member) rest(v verdict.Verdict) {
	e := m.run.engine
	d := e.restAfter(m.objectsRead)
	if d > 0 && !v.State.Passes() && m.object != nil && !m.isDeployer() && m.judgeAlone(m.object).State == verdict.Met {
		d /= 10
	}
	m.restsUntil, m.objectsRead = e.now.Add(d), 0
}

func (m *member) isResting() bool { return m.run.engine.now.Before(m.restsUntil) }

func (m *member) isDeployer() bool { return m.run.engine.plan.Kinds.For(m.kind).ReportsRevision() }

// markAfterRest queues a member to be judged when its rest is over, or sooner if its wait is about to end.
func (m *member) markAfterRest() {
	e := m.run.engine
	if !m.isResting() {
		e.mark(m)
		return
	}
	m.run.postponed[m] = struct{}{}
	e.setTimer(m, m.restsUntil.Sub(e.now))
}

// isUrgentChange reports whether a change to a related object must be judged at once, because the state may be gone by
// the end of a rest. That applies to a container that has exited and is not ready again. While stable-for runs, it
// applies to every change except that of a pod that is still Ready. Each such judgement costs as much as the member has
// related objects.
func (m *member) isUrgentChange(o *object.Object, gone bool) bool {
	isStablePeriod := !m.run.heldSince.IsZero()
	if o.Pod == nil || gone || o.Terminating() {
		return isStablePeriod
	}
	for run := range o.Pod.Runs() {
		if run.State.Terminated != nil && !run.Completed() && !o.Pod.Finished() || !run.Ready && run.Last.Terminated != nil {
			return true
		}
	}
	return isStablePeriod && !o.Pod.Ready()
}

// isRoutine reports whether a new version of the member's own object can wait until the end of a rest. It can if the
// spec is unchanged and judgeAlone gives the same state and reason. A deployer's updates are never routine, since a
// revision may show in its status only for a moment. So each new status of a deployer costs as much as the deployer has
// children.
func (m *member) isRoutine(o *object.Object) bool {
	last := m.object
	if last == nil || o.UID != last.UID || o.Generation != last.Generation || o.Deleted != last.Deleted || m.isDeployer() {
		return false
	}
	was, is := m.judgeAlone(last), m.judgeAlone(o)
	// judgeAlone cannot read pods, and a condition that is pending on pods would hide a change to another condition.
	// stable-for must not miss such a change.
	if !m.run.heldSince.IsZero() && is.State != verdict.Met {
		return false
	}
	return was.State == is.State && was.Reason == is.Reason
}

// judgeAlone is the verdict on a version of the member's object with no history and no other objects. It is never
// reported.
func (m *member) judgeAlone(o *object.Object) verdict.Verdict {
	in := m.input()
	in.Object, in.History, in.Related, in.Around = o, &check.History{}, lookup.Nothing{}, nil
	return check.Judge(&in).Verdict
}

// catchUp marks the postponed members if the run may be about to pass, fail, time out or start stable-for, and reports
// whether it did. This keeps those decisions from using a verdict that is older than the cache.
func (r *run) catchUp() bool {
	if len(r.postponed) == 0 {
		return false
	}
	e := r.engine
	inStablePeriod := !r.heldSince.IsZero() && e.now.Before(r.heldSince.Add(r.StableFor))
	if (!r.objectsHold() || inStablePeriod) && r.culprit() == nil && e.now.Before(r.deadline) {
		return false
	}
	for m := range r.postponed {
		e.mark(m)
	}
	return true
}
