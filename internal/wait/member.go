package wait

import (
	"cmp"
	"slices"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/verdict"
)

// memberState is what is known of a member's object, as of its last verdict.
type memberState int

const (
	// unreadState means that no list that can be trusted has covered the object.
	unreadState memberState = iota
	// missingState means that the object has never been seen.
	missingState
	// seenState means that the object is there, or has been.
	seenState
	// finalState means that the verdict can no longer change, so the member is not judged again.
	finalState
	// removedState means that the member is no longer part of its wait.
	removedState
)

// queue is a set of the engine's queues.
type queue uint8

const (
	forJudging queue = 1 << iota
	forCombining
	forProgress
)

// member is one object of one wait, whether or not it exists.
type member struct {
	run       *run
	context   *kubeContext
	target    *target
	selection *selection
	origin    check.Origin
	kind      kinds.Resource // zero until it is resolved
	key       object.Key
	state     memberState
	queued    queue
	serial    uint32 // the order in which members are judged within a step

	// asChild is nil for a target or a selected object. tree is nil for a member that has never had children.
	asChild *childInfo
	tree    *subtree

	ownStream
	// object is nil while the object is absent, and last is its last version.
	object, last *object.Object

	history check.History
	// pods are kept for a report.
	pods []*object.Object
	// verdict and progress cover the member and what it manages.
	verdict  verdict.Verdict
	progress change.Progress
	// reads are the lookups that the last verdict made, beyond the member's own object.
	reads []read
	// objectsRead is the size of the largest of those reads, or their number if that is more.
	// Until restsUntil, routine changes are only collected.
	objectsRead int
	restsUntil  time.Time
	// unread says which inputs the last verdict was still waiting for. collecting gathers the same during a judgement.
	unread, collecting unreadInputs
	// isBeingRead is set until the first verdict on an object in an Argo CD resource tree. Reading a large tree can
	// take seconds, so reads that only explain, which cost one request each, are put off until then.
	isBeingRead bool
	// readsBelow is set if the last judgement called Below, and so depends on the children's verdicts.
	readsBelow bool
	// refusal describes a missing permission that a pass would have needed. readPods is set once pods have been read
	// for a verdict.
	refusal  string
	readPods bool
	// hiddenGap is the gap for an object that a pass would have needed, and that a gateway does not show.
	hiddenGap verdict.Gap
	// arrived names the expected change, and arrivedAt is when that was first seen.
	arrived   string
	arrivedAt time.Time
	// timeline is nil for a member that the expected change does not apply to.
	timeline *timeline
	// decidedAt is when the verdict last changed its state, and wakeAt is when the member's timer is due.
	decidedAt, wakeAt time.Time
}

// unreadInputs says which answers a verdict is still waiting for.
type unreadInputs struct {
	// required is set while something that a pass would depend on has not been read.
	required bool
	// firstAnswer is set while a first request has neither succeeded nor failed, even if the request would only explain
	// the verdict.
	firstAnswer bool
	// grace is set while a fail-on condition holds and may still clear.
	grace bool
	// appearance is set while the object has never been seen.
	appearance bool
}

// enqueue records that the member is in a queue, and reports whether it was newly added.
func (m *member) enqueue(q queue) bool {
	was := m.queued&q != 0
	m.queued |= q
	return !was
}

// saw takes a new version of the object. A deleted object's last version is recorded too: it may hold a Job's result.
func (m *member) saw(o *object.Object, gone bool) {
	if e := m.run.engine; !gone && m.isResting() && m.isRoutine(o) {
		m.markAfterRest()
	} else {
		e.mark(m)
		e.urgent = true
	}
	m.history.Saw(m.kind, o)
	m.object, m.last = o, o
	if gone {
		m.object = nil
		m.history.Saw(m.kind, nil)
	}
}

// release cancels all the subscriptions of the member and of its descendants.
func (m *member) release() {
	m.walk(func(m *member) {
		m.releaseOwn()
		m.releaseReads()
	})
}

// judge computes the verdict on the member's own object. A member with children gets its combined verdict later, after
// the children have been judged.
func (m *member) judge() {
	r, e := m.run, m.run.engine
	m.releaseReads()
	m.readsBelow, m.hiddenGap = false, verdict.Gap{}
	if m.collecting = (unreadInputs{}); m.source != forbidden {
		m.refusal = ""
	}
	disruptions := m.history.Disruptions()
	out := m.decide()
	m.pods = out.Pods
	m.rest(out.Verdict)
	m.askGit(out.Questions)
	m.requestRefresh(&out)
	m.reportToParent(&out)
	if m.refusal != "" {
		out.Gaps = slices.Insert(out.Gaps, 0, verdict.Gap{Reason: verdict.Forbidden, Message: m.refusal})
	}
	if m.hiddenGap.Reason.IsSet() {
		out.Gaps = append(out.Gaps, m.hiddenGap)
	}
	out.Hint, out.Advice = m.context.withContextFlag(out.Hint), m.context.withContextFlag(out.Advice)
	v := out.Verdict
	if m.state == removedState {
		return
	}
	if m.isBeingRead && v.Reason != verdict.Loading {
		m.isBeingRead = false
		if r.phase == phaseExplaining && !v.State.Passes() {
			e.mark(m)
		}
	}
	if v.State == verdict.Met && m.history.Disruptions() > disruptions && m.role() == verdict.Required {
		r.restartStability()
	}
	m.collecting.firstAnswer = m.collecting.firstAnswer && !m.context.silent
	m.collecting.appearance = v.Reason == verdict.NotFound && m.state == missingState
	m.collecting.grace = v.Reason == verdict.FailOnGrace
	m.announce(v)
	m.noteCrash(v)
	r.noteStartup(m, out.Startup, v.Problems)
	e.setTimer(m, v.Recheck)
	m.rereadIfQuiet(v)
	for _, tail := range out.Tails {
		m.tail(tail)
	}
	m.setChildren(out.Children)
	if m.tree == nil {
		m.publish(v, out.Progress, m.collecting)
		return
	}
	m.tree.own, m.tree.ownUnread = out, m.collecting
	m.summariseChildren()
	e.markCombine(m)
}

// announce emits a verdict's hints and notices, and aborts the wait if the verdict shows invalid input or a bad Helm
// release record.
func (m *member) announce(v verdict.Verdict) {
	e := m.run.engine
	switch {
	case v.Reason == verdict.InvalidInput && m.asChild == nil:
		e.abort(result.Invalid, v.Reason, v.Message)
	case v.Reason == verdict.InvalidInput && m.role() == verdict.Required && m.run.KindRules.For(m.kind) != nil:
		e.abort(result.Invalid, v.Reason, v.Message)
	case v.Reason == verdict.BadReleaseRecord:
		e.abort(result.Error, v.Reason, v.Message)
	case v.Hint != "":
		m.context.note(result.Hint, "%s", v.Hint)
	}
	for _, n := range v.Notices {
		level := result.Event
		if n.Warning {
			level = result.Warning
		}
		e.noteOnce(m.key.Namespace+m.label()+cmp.Or(n.Topic, n.Text), level, m.label()+": "+n.Text)
	}
	if v.Later != "" {
		e.note(result.Event, "%s", v.Later)
	}
	if v.Arrived != "" && m.arrivedAt.IsZero() {
		m.arrived, m.arrivedAt = v.Arrived, e.now
		if m.run.phase == phaseFirstLook {
			m.arrivedAt = e.start
		} else if m.asChild == nil || v.Deployed == nil { // a child deployer is reported in the change's path
			e.note(result.Event, "%s: %s has arrived", m.label(), v.Arrived)
		}
	}
}

// publish stores the member's verdict, and passes it on to the parent or to the run's tally.
func (m *member) publish(v verdict.Verdict, progress change.Progress, unread unreadInputs) {
	r, e := m.run, m.run.engine
	progress = progress.WithConditionsMet(v.State == verdict.Met)
	stopsPassing := m.verdict.State.Passes() && !v.State.Passes()
	if v.State != m.verdict.State {
		m.decidedAt = e.now
	}
	m.noteProgress(v)
	if stopsPassing && r.phase == phaseExplaining {
		e.mark(m) // its last judgement was not asked to explain
	}
	if m.asChild != nil {
		m.verdict, m.progress, m.unread = v, progress, unread
		m.noteStage()
		m.asChild.parent.summariseAgain(m)
		e.markCombine(m.asChild.parent)
		return
	}
	if stopsPassing {
		r.restartStability()
	}
	r.count(m, -1)
	m.verdict, m.progress, m.unread = v, progress, unread
	r.count(m, +1)
	m.noteStage()
	if m.selection != nil {
		m.selection.judged(m)
	}
}
