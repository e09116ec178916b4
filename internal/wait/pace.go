package wait

import (
	"time"

	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// restAfter is how long routine changes are collected after a judgement that has read this many objects. To judge an
// owner of n objects again at each of their changes would cost n² in all. With a rest that grows with n, it costs a
// fixed share of the time.
func restAfter(objectsRead int) time.Duration {
	const fewObjects, longestRest = 100, 5 * time.Second
	if objectsRead < fewObjects {
		return 0
	}
	return min(longestRest, time.Duration(objectsRead)*time.Millisecond)
}

// rest begins a member's rest after a judgement. It is short if only the objects that it has read keep it from passing,
// as when a workload's status has come before the last of its pods.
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

// markAfterRest has a member judged when its rest is over, or sooner if its wait is about to end.
func (m *member) markAfterRest() {
	e := m.run.engine
	if !m.isResting() {
		e.mark(m)
		return
	}
	m.run.postponed[m] = struct{}{}
	e.setTimer(m, m.restsUntil.Sub(e.now))
}

// mustSee reports whether a change to an object that the member has read cannot wait for the end of a rest, since it may be
// over by then. That is so for a container that has exited and is not ready again. While stable-for runs, it is so for
// anything but a pod that is still Ready.
func (m *member) mustSee(o *object.Object, gone bool) bool {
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

// isRoutine reports whether a new version of the member's own object can be judged after a rest: it has the same spec, and
// taken by itself the same state and reason. A deployer's revisions may show only for a moment, so they must be seen.
func (m *member) isRoutine(o *object.Object) bool {
	last := m.object
	if last == nil || o.UID != last.UID || o.Generation != last.Generation || o.Deleted != last.Deleted || m.isDeployer() {
		return false
	}
	was, is := m.judgeAlone(last), m.judgeAlone(o)
	if !m.run.heldSince.IsZero() && is.State != verdict.Met { // a condition that needs its pods hides the others
		return false
	}
	return was.State == is.State && was.Reason == is.Reason
}

// judgeAlone is the verdict on a version of the member's object with no history and no other objects. It is never reported.
func (m *member) judgeAlone(o *object.Object) verdict.Verdict {
	in := m.input()
	in.Object, in.History, in.Related, in.Around = o, &check.History{}, lookup.Nothing{}, nil
	return check.Judge(in).Verdict
}

// catchUp has the postponed members judged if the run may be about to pass, fail, time out or start stable-for, and reports
// whether it has. So none of those rests on a verdict that is behind the cache.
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
