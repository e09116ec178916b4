package wait

import (
	"time"

	"github.com/kubewait/kubewait/internal/cache"
	"github.com/kubewait/kubewait/internal/result"
)

// phase is how far a wait has come. It only moves forward.
type phase int

const (
	// phaseFirstLook lasts until the first lists have been judged. A verdict that they give needs no confirmation.
	phaseFirstLook phase = iota
	// phaseWaiting means that the first look gave no result, so the streams are watched.
	phaseWaiting
	// phaseMet means that the wait has passed. It stays met while the plan's other waits go on.
	phaseMet
)

// run is a Wait in progress.
type run struct {
	*Wait
	engine   *Engine
	phase    phase
	deadline time.Time

	targets []*target
	// selecting are the targets that have no name.
	selecting []*target
	named     map[identity]*member
	selected  map[string]*selection
	tally

	// heldSince is when the conditions began to hold, for stable-for. It is zero while they do not.
	heldSince time.Time
	// confirming is nil unless a verdict is being confirmed.
	confirming *confirmation
	// lastRound is the refresh at the deadline, once that has been asked for.
	lastRound int
}

func newRun(e *Engine, w *Wait) *run {
	r := &run{Wait: w, engine: e, deadline: e.start.Add(e.plan.limit(w)), named: map[identity]*member{}, selected: map[string]*selection{}}
	r.blamed = map[*member]struct{}{}
	for _, t := range w.Targets {
		r.addTarget(t)
	}
	return r
}

func (r *run) pastFirstLook() bool { return r.phase != phaseFirstLook && r.phase != phaseMet }

func (r *run) join(m *member) {
	r.count(m, +1)
	r.engine.mark(m)
}

func (r *run) leave(m *member) {
	if m.state != leftState {
		r.count(m, -1)
		m.release()
		m.state = leftState
	}
}

// step ends the run if it can. A failure comes before a pass, and a pass before the deadline.
func (r *run) step() {
	e := r.engine
	r.appeared = r.appeared || r.matching() > 0
	culprit, stable := r.culprit(), r.updateStability()
	switch {
	case culprit != nil:
		r.fail(culprit)
	case stable:
		r.pass()
	case r.Once && r.firstLookDone():
		e.finish(r.timedOut(false))
	case r.AppearTimeout > 0 && r.targetMissing() && r.firstLookDone() && e.due(e.start.Add(r.AppearTimeout)):
		r.giveUpOnMissing()
	default:
		r.keepWaiting()
	}
	if r.phase != phaseMet && e.result == nil {
		r.checkDeadline()
	}
}

func (r *run) fail(culprit *member) {
	// A fail-on condition on the object itself asks whether it ever held, so a second look could only lose the answer.
	confirmed := culprit.verdict.FromFailOn && !culprit.verdict.FromRelated
	if !confirmed {
		confirmed = r.confirm(result.Failed, func() []*cache.Stream { return r.streamsOfFailure(culprit) })
	}
	if confirmed {
		r.engine.finish(r.failure(culprit))
	}
}

func (r *run) pass() {
	confirmed := r.confirm(result.Met, r.streamsOfPass)
	if !confirmed {
		return
	}
	r.phase = phaseMet
	if len(r.engine.runs) == 1 {
		return
	}
	for m := range r.members {
		m.release()
	}
	for _, sel := range r.selected {
		sel.subscription.Cancel()
	}
}

func (r *run) giveUpOnMissing() {
	confirmed := r.confirm(result.Timeout, r.streamsOfPass)
	if confirmed {
		r.engine.finish(r.timedOut(true))
	}
}

func (r *run) keepWaiting() {
	r.confirming = nil
	if r.phase == phaseFirstLook && r.firstLookDone() {
		r.phase = phaseWaiting
	}
}

func (r *run) restartStability() { r.heldSince = time.Time{} }

// updateStability reports whether the conditions hold, and have for stable-for.
func (r *run) updateStability() bool {
	e := r.engine
	if !r.holds() {
		r.restartStability()
		return false
	}
	if r.StableFor == 0 {
		return true
	}
	if r.heldSince.IsZero() {
		r.heldSince = e.now
	}
	if !e.due(r.heldSince.Add(r.StableFor)) {
		return false
	}
	for _, s := range r.streamsOfPass() {
		if s.GapAt.After(r.heldSince) {
			r.heldSince = s.GapAt
		}
	}
	return e.due(r.heldSince.Add(r.StableFor))
}
