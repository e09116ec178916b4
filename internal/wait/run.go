package wait

import (
	"time"

	"github.com/kubewait/kubewait/internal/cache"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/result"
)

// phase is how far a wait has come. It only moves forward.
type phase int

const (
	// phaseFirstLook lasts until the first lists have been judged. Their verdict may need no confirmation.
	phaseFirstLook phase = iota
	// phaseWaiting means that the first lists gave no result, so the streams are watched.
	phaseWaiting
	// phaseExplaining means that the wait has lasted for explainAfter, so it also reads events and other objects that
	// only explain why it is pending.
	phaseExplaining
	// phaseMet means that the wait has passed. It stays met while the plan's other waits go on.
	phaseMet
)

// explainAfter keeps a short wait from making requests for events and for objects that only explain it.
const explainAfter = time.Second

// run is a Wait in progress.
type run struct {
	*Wait
	engine   *Engine
	phase    phase
	deadline time.Time
	// context is the context of the targets. contexts also includes the contexts of their descendants.
	context  *kubeContext
	contexts []*kubeContext

	targets   []*target
	urlChecks []*urlCheck
	// selecting are the targets that have no name.
	selecting  []*target
	byIdentity map[identity]*member
	selections map[string]*selection
	tally
	startups
	childRules map[childRules]*check.Rules
	// postponed are the members with changes that are to be judged after their rest.
	postponed map[*member]struct{}

	hasReportedMissing bool
	// imageIsNowhere is as in check.Input.
	imageIsNowhere bool

	// heldSince is when the conditions began to hold, for stable-for. It is zero while they do not.
	heldSince time.Time
	// confirming is nil unless a verdict is being confirmed.
	confirming *confirmation
	// secondLook is nil unless the timeout is 0 and the first lists came far apart.
	secondLook *secondLook
	// lastRound is the refresh round that was requested at the deadline, or 0 before then.
	lastRound int
}

func newRun(e *Engine, w *Wait) *run {
	r := &run{Wait: w, engine: e, deadline: e.start.Add(e.plan.limit(w)), postponed: map[*member]struct{}{}, startups: newStartups()}
	r.context = e.context(w.Context)
	if len(w.Targets) > 0 { // a wait for addresses alone needs no cluster
		r.use(w.Context)
	}
	r.addURLChecks()
	r.byIdentity, r.selections = map[identity]*member{}, map[string]*selection{}
	r.blamed, r.items, r.childRules = map[*member]struct{}{}, map[string]reach{}, map[childRules]*check.Rules{}
	for _, t := range w.Targets {
		r.addTarget(t)
	}
	return r
}

func (r *run) pastFirstLook() bool {
	return !r.Once && (r.phase == phaseWaiting || r.phase == phaseExplaining)
}

func (r *run) join(m *member) {
	r.count(m, +1)
	r.engine.mark(m)
}

func (r *run) leave(m *member) {
	if m.state != removedState {
		r.count(m, -1)
		m.release()
		m.walk(func(m *member) { m.state = removedState })
	}
}

// step ends the run if it can. A failure takes precedence over a pass, and a pass over the deadline. step reports
// whether the run has a timeout of 0 and is not met; the engine then decides when to end it.
func (r *run) step() (unmet bool) {
	if r.noteImageIsNowhere() || r.propagateStartups() || r.catchUp() {
		return false
	}
	e := r.engine
	r.appeared = r.appeared || r.matching() > 0
	r.requestURLs()
	r.reportMissing()
	culprit, stable := r.culprit(), r.updateStability()
	switch {
	case r.IsReport && !r.firstLookDone(): // a report covers all objects, not only the first to fail
	case culprit != nil:
		r.fail(culprit)
	case stable:
		r.pass()
	case r.Once && r.firstLookDone() && !r.awaitsURLs():
		unmet = r.isUnmetAtOnce()
	case r.AppearTimeout > 0 && r.targetMissing() && r.firstLookDone() && e.due(e.start.Add(r.AppearTimeout)):
		r.giveUpOnMissing()
	default:
		r.keepWaiting()
	}
	if r.phase != phaseMet && e.result == nil {
		r.checkDeadline()
	}
	return unmet
}

// fail ends the wait once the culprit's failure is confirmed. A fail-on condition on the object itself needs no
// confirmation, since fail-on asks whether the condition ever held.
func (r *run) fail(culprit *member) {
	if culprit.verdict.SkipsConfirmation || r.confirm(result.Failed, func() []*cache.Stream { return r.streamsOfFailure(culprit) }) {
		r.engine.finish(r.failure(culprit))
	}
}

func (r *run) pass() {
	if r.awaitsCatalog() || !r.confirm(result.Met, r.streamsOfPass) || !r.recordGaps() {
		return
	}
	r.phase = phaseMet
	if len(r.engine.runs) == 1 {
		return
	}
	for m := range r.members {
		m.release()
	}
	for _, sel := range r.selections {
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
	if r.phase == phaseWaiting && r.engine.due(r.engine.start.Add(explainAfter)) {
		r.startExplaining()
	}
}

func (r *run) startExplaining() {
	r.phase = phaseExplaining
	r.markUnmet()
}

func (r *run) restartStability() { r.heldSince = time.Time{} }

// updateStability reports whether the conditions hold, and have held for all of stable-for.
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
	end := r.heldSince.Add(r.StableFor)
	return e.due(end) && r.urlsHaveAnsweredSince(end)
}
