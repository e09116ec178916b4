package wait

import (
	"time"

	"github.com/kubewait/kubewait/internal/cache"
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
	// leftState means that the member is no longer part of its wait.
	leftState
)

// queue is a set of the engine's queues.
type queue uint8

const (
	forJudging queue = 1 << iota
	forProgress
)

// member is one object of one wait, whether or not it exists.
type member struct {
	run       *run
	target    *target
	selection *selection
	origin    check.Origin
	kind      kinds.Resource // zero until it is resolved
	key       object.Key
	state     memberState
	queued    queue

	ownStream
	// object is nil while the object is absent, and last is its last version.
	object, last *object.Object

	history check.History
	verdict verdict.Verdict
	// reads is what the last verdict looked at, beyond the member's own object.
	reads []read
	// awaits is what the last verdict could not look at yet.
	awaits awaits
	// decidedAt is when the verdict last changed its state, and wakeAt is when the member's timer is due.
	decidedAt, wakeAt time.Time
}

// awaits says which answers a verdict still lacks.
type awaits struct {
	// required is set while something that a pass would depend on has not been read.
	required bool
	// firstAnswer is set while a first request has neither succeeded nor failed, even one that would only explain.
	firstAnswer bool
}

// enqueue records that the member is in a queue, and reports whether it was not before.
func (m *member) enqueue(q queue) bool {
	was := m.queued&q != 0
	m.queued |= q
	return !was
}

// saw takes a new version of the object. A deleted object's last version is recorded too: it may hold a Job's result.
func (m *member) saw(o *object.Object, gone bool) {
	m.history.Saw(m.kind, o)
	m.object, m.last = o, o
	if gone {
		m.object = nil
		m.history.Saw(m.kind, nil)
	}
	m.run.engine.mark(m)
	m.run.engine.urgent = true
}

// release cancels all of the member's subscriptions.
func (m *member) release() {
	m.releaseOwn()
	m.releaseReads()
}

func (m *member) judge() {
	r, e := m.run, m.run.engine
	m.readOwn()
	if m.state == leftState {
		return
	}
	r.count(m, -1)
	m.releaseReads()
	m.awaits = awaits{}
	disruptions := m.history.Disruptions()
	v := m.decide()
	wasMet, isMet := m.verdict.State == verdict.Met, v.State == verdict.Met
	if wasMet && !isMet || isMet && m.history.Disruptions() > disruptions {
		r.restartStability()
	}
	m.setVerdict(v)
	r.count(m, +1)

	if v.Hint != "" {
		e.note(result.Hint, "%s", v.Hint)
	}
	e.setTimer(m, v.Recheck)
	switch {
	case v.Reason == verdict.InputError:
		e.abort(result.Invalid, v.Reason, v.Message)
	case m.selection != nil:
		m.selection.judged(m)
	}
}

func (m *member) setVerdict(v verdict.Verdict) {
	e := m.run.engine
	if v.State != m.verdict.State {
		m.decidedAt = e.now
	}
	before, _ := m.verdict.WorstProblem()
	now, _ := v.WorstProblem()
	changed := v.State != m.verdict.State || v.Message != m.verdict.Message || now.Summary != before.Summary
	if changed && m.enqueue(forProgress) {
		e.changes = append(e.changes, m)
	}
	m.verdict = v
}

func (m *member) decide() verdict.Verdict {
	e := m.run.engine
	if !m.known() {
		m.state = unreadState
		if k := m.target.kind; k.state != kindUnknown && k.resources == nil {
			m.state, m.awaits.firstAnswer = missingState, k.doubt == ""
			return verdict.Pendingf(verdict.NotFound, "%s", k.whyMissing())
		}
		m.awaits = awaits{required: true, firstAnswer: m.stream == nil || m.stream.State() != cache.Lost}
		return verdict.Pendingf(verdict.Loading, "it has not been read")
	}
	context := check.Context{
		Key: m.key, Origin: m.origin, Began: e.cache.ServerTime(e.start), Now: e.cache.ServerTime(e.now), Related: m, History: &m.history,
	}
	if m.selection != nil && m.run.Fields == "" {
		context.Selector = m.run.Selector
	}
	v := m.run.Judge(m.kind, m.object, context)
	m.state = missingState
	if m.history.Seen() {
		m.state = seenState
	}
	switch {
	case v.State == verdict.Met && m.awaits.required:
		v.State, v.Reason, v.Message = verdict.Pending, verdict.Loading, "its pods, logs or other related objects have not all been read"
	case v.Reason == verdict.NotFound && m.target.Optional:
		v = verdict.Verdict{State: verdict.LeftOut, Message: "it is a Helm hook that is not there"}
	case v.Reason == verdict.NotFound && m.target.kind != nil && m.target.kind.state == kindAbsent:
		v.Message = m.target.kind.whyMissing()
	}
	return v
}
