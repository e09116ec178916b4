package wait

import (
	"container/heap"
	"slices"
	"time"

	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/verdict"
)

// member is one object of one wait, whether or not it exists.
type member struct {
	run       *run
	target    *target
	selection *selection
	origin    check.Origin
	kind      kinds.Resource // zero until it is resolved
	key       object.Key

	// own is the watch that has the object. It is not believed before ownRound.
	own      *stream
	ownRound int
	// object is nil while it is absent, and last is its last version.
	object, last *object.Object

	history check.History
	verdict verdict.Verdict
	reading
	// decidedAt is when the verdict last became met or failed.
	decidedAt time.Time
	wakeAt    time.Time

	// neverSeen is as of the last verdict.
	neverSeen bool

	dirty, changed, left bool
}

func (m *member) bind(kind kinds.Resource) {
	r := m.run
	m.key.Namespace = m.target.group(kind).namespace
	id := identity{kind.ID(), m.key}
	if other := r.named[id]; other != nil && other != m {
		r.leave(m)
		return
	}
	r.named[id] = m
	m.follow(kind)
}

// follow has the object watched by its name, in place of any watch that it had.
func (m *member) follow(kind kinds.Resource) {
	if old := m.own; old != nil {
		old.named[m.key] = slices.DeleteFunc(slices.Clone(old.named[m.key]), func(other *member) bool { return other == m })
	}
	m.kind, m.own = kind, nil
	m.run.engine.request(need{group: group{kind, m.key.Namespace}, name: m.key.Name}, m.attach)
	m.run.engine.mark(m)
}

func (m *member) attach(s *stream) {
	e := m.run.engine
	m.own, m.object = s, s.objects[m.key]
	s.named[m.key] = append(s.named[m.key], m)
	switch {
	case s.state == denied:
		e.refuse(s)
	case m.object != nil:
		m.saw(m.object, false)
	case s.loaded() && m.last != nil: // another watch has shown the object, and this one may be behind it
		m.ownRound, s.behind = e.newRound(), append(s.behind, m)
		e.refresh(s, m.ownRound)
	}
	e.mark(m)
}

// saw takes a new version. A deleted object's last version goes into the history first: it may hold a Job's result.
func (m *member) saw(o *object.Object, gone bool) {
	if m.run.done {
		return
	}
	m.history.Saw(m.kind, o)
	if m.object, m.last = o, o; gone {
		m.object = nil
		m.history.Saw(m.kind, nil)
	}
	m.run.engine.mark(m)
	m.run.engine.urgent = true
}

// known reports whether m.object can be believed: an unread cache looks just like a deleted object.
func (m *member) known() bool {
	switch {
	case m.target.Saved != nil:
		return true
	case m.own == nil:
		return m.kind.Kind == "" && m.target.kind.absent
	}
	return m.own.loaded() && m.own.round >= m.ownRound
}

func (m *member) judge() {
	r, e := m.run, m.run.engine
	r.count(m, -1)
	m.forget()
	restarts := m.history.Restarts()
	v := m.decide()
	if v.State == verdict.Met && m.history.Restarts() > restarts {
		r.heldSince = time.Time{}
	}
	if v.State != m.verdict.State {
		m.decidedAt = e.now
	}
	if v.State != m.verdict.State || v.Message != m.verdict.Message || headline(v) != headline(m.verdict) {
		e.noteChange(m)
	}
	m.verdict, m.neverSeen = v, !m.history.Seen()
	r.count(m, +1)

	if v.Hint != "" {
		e.note(result.Hint, "%s", v.Hint)
	}
	if at := e.now.Add(v.Recheck); v.Recheck > 0 && (m.wakeAt.IsZero() || at.Before(m.wakeAt)) {
		m.wakeAt = at
		heap.Push(&e.timers, timer{at, m})
	}
	switch {
	case v.Reason == verdict.InputError:
		e.abort(result.Invalid, v.Reason, v.Message)
	case m.selection != nil && m.object == nil && v.Reason == verdict.NotFound && !r.Deletes():
		m.selection.drop(m)
	}
}

func (m *member) decide() verdict.Verdict {
	e := m.run.engine
	if !m.known() {
		if k := m.target.kind; k.looked && k.resources == nil {
			m.opening = k.doubt == ""
			return verdict.Verdict{Reason: verdict.NotFound, Message: k.why()}
		}
		m.loading, m.opening = true, m.own == nil || m.own.state != lost
		return verdict.Verdict{Reason: verdict.Loading, Message: "it has not been read"}
	}
	v := m.run.Judge(m.kind, m.object, check.Context{
		Key: m.key, Origin: m.origin,
		Began: e.start.Add(e.skew), Now: e.now.Add(e.skew), Related: m, History: &m.history,
	})
	switch {
	case v.State == verdict.Met && m.loading:
		v.State, v.Reason, v.Message = verdict.Pending, verdict.Loading, "what its verdict rests on has not been read"
	case v.Reason == verdict.NotFound && m.target.Optional:
		v = verdict.Verdict{State: verdict.LeftOut, Message: "it is a Helm hook that is not there"}
	case v.Reason == verdict.NotFound && m.target.kind != nil && m.target.kind.absent:
		v.Message = m.target.kind.why()
	}
	return v
}

func headline(v verdict.Verdict) string {
	p, _ := v.WorstProblem()
	return p.Summary
}
