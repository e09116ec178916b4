package wait

import (
	"container/heap"
	"fmt"
	"slices"
	"time"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/result"
)

// Engine turns events into a result. Apply takes news, and Step acts on it. Neither blocks or reads a clock.
type Engine struct {
	plan    Plan
	cluster Cluster
	whole   bool
	runs    []*run

	start, now time.Time
	skew       time.Duration
	// wakeAt is the earliest time that the last step found to be still ahead.
	wakeAt time.Time
	timers timers
	steps  int
	// urgent says that a step should come before the next event, or a state that holds for a moment could be missed.
	urgent bool
	dirty  []*member
	// halt cuts a step short, and leaves it without a result. Costly expressions on many objects can make one long.
	halt func() bool

	streams  map[ID]*stream
	served   map[needKey]*stream
	narrowed map[needKey]bool
	requests []request
	lastID   ID
	rounds   int

	discovery discovery
	logs      logStreams
	health

	changes []*member
	notes   []result.Note
	noted   map[string]bool
	result  *result.Result
}

// New prepares the plan's waits, with deadlines counted from start. cluster is nil when all the objects are saved ones.
func New(plan Plan, cluster Cluster, start time.Time) *Engine {
	e := &Engine{
		plan: plan, cluster: cluster, whole: plan.Whole, start: start, now: start, halt: func() bool { return false },
		streams: map[ID]*stream{}, served: map[needKey]*stream{}, narrowed: map[needKey]bool{}, noted: map[string]bool{},
		logs: logStreams{byKey: map[logKey]*logStream{}, byID: map[ID]*logStream{}},
	}
	byRef := map[kinds.Ref]*kindState{}
	for i := range plan.Waits {
		w := &plan.Waits[i]
		r := &run{
			Wait: w, engine: e, deadline: start.Add(plan.limit(w)),
			named: map[identity]*member{}, selected: map[string]*selection{}, blamed: map[*member]struct{}{},
		}
		e.runs, e.whole = append(e.runs, r), e.whole || w.ReadsWhole()
		for _, t := range w.Targets {
			e.addTarget(r, t, byRef)
		}
	}
	for _, k := range e.discovery.kinds {
		if found := kinds.Builtin().Resolve(k.ref); found != nil {
			e.bind(k, found)
		} else {
			e.discovery.wanted = true
		}
	}
	return e
}

// Apply takes an event, and reports whether Step should be called before the next one.
func (e *Engine) Apply(ev Event, now time.Time) (urgent bool) {
	e.now = now
	ev.apply(e)
	return e.urgent || e.result != nil || slices.ContainsFunc(e.runs, func(r *run) bool { return r.StableFor > 0 })
}

// Step judges what has changed and asks the cluster for what is lacking. It returns the result if there is one, and
// else when to step again should no event come.
func (e *Engine) Step(now time.Time) (res *result.Result, wakeAt time.Time) {
	e.now, e.wakeAt, e.urgent = now, time.Time{}, false
	for len(e.timers) > 0 && !now.Before(e.timers[0].at) {
		if t := heap.Pop(&e.timers).(timer); t.at.Equal(t.member.wakeAt) {
			t.member.wakeAt = time.Time{}
			e.mark(t.member)
		}
	}
	for e.result == nil {
		if !e.judgeDirty() {
			return e.result, now
		}
		e.stepRuns()
		if e.result != nil || len(e.requests) == 0 { // a wait that is over opens no more watches
			break
		}
		e.grant()
	}
	if e.result == nil {
		e.stopUnusedLogs()
		e.askDiscovery()
		e.watchHealth()
	}
	if len(e.timers) > 0 {
		e.due(e.timers[0].at)
	}
	e.steps++
	return e.result, e.wakeAt
}

func (e *Engine) judgeDirty() (done bool) {
	for i := 0; i < len(e.dirty); i++ {
		if e.result != nil || e.halt() {
			return false
		}
		m := e.dirty[i]
		if m.dirty = false; !m.left && !m.run.done {
			m.judge()
		}
	}
	clear(e.dirty)
	e.dirty = e.dirty[:0]
	return true
}

func (e *Engine) stepRuns() {
	done := true
	for _, r := range e.runs {
		if !r.done && e.result == nil {
			r.step()
		}
		done = done && r.done
	}
	if done {
		e.finish(result.Result{Outcome: result.Met})
	}
}

// due reports whether a time has come, and if not, has the engine woken for it.
func (e *Engine) due(at time.Time) bool {
	if !e.now.Before(at) {
		return true
	}
	if e.wakeAt.IsZero() || at.Before(e.wakeAt) {
		e.wakeAt = at
	}
	return false
}

func (e *Engine) mark(m *member) {
	if !m.dirty {
		m.dirty, e.dirty = true, append(e.dirty, m)
	}
}

func (e *Engine) markAll(members map[*member]struct{}) bool {
	for m := range members {
		e.mark(m)
	}
	return len(members) > 0
}

// note says a thing once.
func (e *Engine) note(level result.Level, format string, args ...any) {
	const most = 100
	if text := fmt.Sprintf(format, args...); !e.noted[text] && len(e.noted) < most {
		e.noted[text], e.notes = true, append(e.notes, result.Note{Level: level, Text: text})
	}
}

func (e *Engine) abort(outcome result.Outcome, reason, message string) {
	e.finish(result.Result{Outcome: outcome, Reason: reason, Message: message})
}

// Cancel ends the wait where it stands.
func (e *Engine) Cancel(now time.Time) *result.Result {
	e.now = now
	e.finish(result.Cancellation())
	return e.result
}
