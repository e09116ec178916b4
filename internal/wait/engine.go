package wait

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/kubewait/kubewait/internal/cache"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/cluster"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Sources are the engine's connections to the outside. None of their methods blocks.
type Sources struct {
	// Clusters has the cluster of each of the plan's contexts, by context name. It is empty when all the objects come
	// from files.
	Clusters map[string]cluster.Cluster
	// Gateway, if it is set, takes the place of the top-level context's cluster.
	Gateway cluster.Gateway
	// Git is set under allow-later-commits.
	Git Git
	// Web is needed if a wait has URLs.
	Web Web
	// Missing, if it is set, is called for a target that has not appeared after a while. For a selection, the argument
	// has only a context and a namespace.
	Missing func(result.Object)
}

// Engine turns events into a result. Apply takes an event, and Step acts on it. Neither blocks or reads a clock.
type Engine struct {
	plan    Plan
	sources Sources
	// contexts are the contexts that have been needed so far.
	contexts []*kubeContext
	byName   map[string]*kubeContext
	clock    cache.Clock
	// whole is set when a condition or the printer may read any field of a target.
	whole     bool
	runs      []*run
	urlChecks []*urlCheck

	start, now time.Time
	// wakeAt is the earliest future time at which the last step asked to run again.
	wakeAt time.Time
	timers timers
	// urgent says that a step must come before the next event, or a state that holds for a moment could be missed.
	urgent bool
	// dirty are the members to judge in the next step, and unbound the selections that need a stream.
	dirty   []*member
	unbound []*selection
	// restAfter is the function of that name, which the simulation replaces.
	restAfter func(objectsRead int) time.Duration
	// serials counts the members that have ever been marked.
	serials uint32
	// uncombined are the parents whose children have new verdicts, by depth.
	uncombined [check.MaxDepth + 1][]*member
	// halt reports whether to abandon the current step without a result. Costly expressions on many objects can make a
	// step long.
	halt func() bool

	// changes are the targets with a verdict that has changed since the last Progress, which was sent at reportedAt.
	reportedAt time.Time
	changes    []*member
	notes      []result.Note
	noted      map[string]bool
	noteCounts [result.Warning + 1]int
	// unchecked are the gaps of the waits that have ended. listed holds the same gaps as a set.
	unchecked []result.Unchecked
	listed    map[result.Unchecked]bool
	// gitWarnings are warnings about commits that git could not compare with the expected commit. They are shown only
	// if the wait does not pass.
	gitWarnings []string
	// blamed is the target that caused the result, or nil.
	blamed  *member
	refusal *refusal
	// unmetAt is when a wait with a timeout of 0 was first known not to be met.
	unmetAt time.Time
	result  *result.Result
	// input is reused by every judgement, since a new one for each would be most of the garbage.
	input check.Input
}

// New prepares the plan's waits, with deadlines counted from start.
func New(plan Plan, sources Sources, start time.Time) *Engine {
	e := &Engine{
		plan: plan, sources: sources, whole: plan.Whole, start: start, reportedAt: start,
		halt: func() bool { return false }, noted: map[string]bool{}, listed: map[result.Unchecked]bool{},
		restAfter: restAfter, byName: map[string]*kubeContext{},
	}
	e.setTime(start)
	for i := range plan.Waits {
		w := &plan.Waits[i]
		e.runs, e.whole = append(e.runs, newRun(e, w)), e.whole || w.ReadsWhole()
	}
	for _, k := range e.contexts {
		k.resolveBuiltinKinds()
	}
	e.checkExpectations()
	return e
}

func (e *Engine) setTime(now time.Time) {
	e.now = now
	e.clock.SetTime(now)
}

// Apply takes an event, and reports whether Step should be called before the next one.
func (e *Engine) Apply(ev cluster.Event, now time.Time) (urgent bool) {
	e.setTime(now)
	if from, ok := ev.(cluster.From); ok {
		e.context(from.Context).take(from.Event)
	} else {
		e.context("").take(ev)
	}
	return e.urgent || e.result != nil || slices.ContainsFunc(e.runs, func(r *run) bool { return r.StableFor > 0 })
}

// Step judges what has changed and asks the cluster for what is lacking. It returns the result if there is one, and
// otherwise when to step again if no event comes.
func (e *Engine) Step(now time.Time) (res *result.Result, wakeAt time.Time) {
	e.setTime(now)
	e.wakeAt = time.Time{}
	e.fireTimers()
	for again := true; again && e.result == nil; {
		e.bindSelections()
		if !e.judgeDirty() {
			return e.result, now
		}
		e.combineAll()
		if len(e.dirty) > 0 {
			continue
		}
		e.stepRuns()
		// A wait that is over opens no more streams.
		again = e.result == nil && e.grant() || len(e.dirty) > 0
	}
	for _, k := range e.contexts {
		if e.result == nil {
			e.wakeBy(k.cache.Maintain(slices.ContainsFunc(e.runs, (*run).pastFirstLook)))
			k.askDiscovery()
			k.checkHealth()
		}
	}
	if len(e.dirty) > 0 {
		e.wakeBy(now)
	}
	if len(e.timers) > 0 {
		e.wakeBy(e.timers[0].at)
	}
	e.urgent = false
	e.clock.EndEpoch()
	return e.result, e.wakeAt
}

// grant opens the streams that the judgements have asked for, and reports whether they have asked for any.
func (e *Engine) grant() (asked bool) {
	for _, k := range e.contexts {
		asked = k.cache.Grant() || asked
	}
	return asked
}

func (e *Engine) bindSelections() {
	unbound := e.unbound
	e.unbound = nil
	for _, sel := range unbound {
		sel.subscribe()
	}
}

// judgeDirty judges the dirty members in the order in which they joined, so that the same events give the same log.
func (e *Engine) judgeDirty() (finished bool) {
	slices.SortFunc(e.dirty, func(a, b *member) int { return cmp.Compare(a.serial, b.serial) })
	for i := 0; i < len(e.dirty); i++ {
		if e.result != nil || e.halt() {
			return false
		}
		m := e.dirty[i]
		m.queued &^= forJudging
		delete(m.run.postponed, m)
		if m.state < finalState && m.run.phase != phaseMet {
			m.judge()
		}
	}
	clear(e.dirty)
	e.dirty = e.dirty[:0]
	return true
}

func (e *Engine) stepRuns() {
	allMet := true
	var unmet *run
	for _, r := range e.runs {
		if r.phase != phaseMet && e.result == nil && !r.isRefused() && r.step() {
			unmet, e.unmetAt = cmp.Or(unmet, r), cmp.Or(e.unmetAt, e.now)
		}
		allMet = allMet && r.phase == phaseMet
	}
	if e.checkRefusal(); allMet {
		e.finish(result.Result{Outcome: result.Met})
	}
	// The other waits get time to judge their first lists, so that a failure or a refusal in any of them takes
	// precedence over a wait that is merely not met.
	if unmet != nil && e.result == nil && e.refusal == nil && len(e.dirty) == 0 && e.otherRunsHaveListed(e.unmetAt) {
		e.finish(unmet.timedOut(false))
	}
}

// due reports whether a time has come. If it has not, the engine is woken for it.
func (e *Engine) due(at time.Time) bool {
	if e.now.Before(at) {
		e.wakeBy(at)
		return false
	}
	return true
}

func (e *Engine) wakeBy(at time.Time) {
	if !at.IsZero() && (e.wakeAt.IsZero() || at.Before(e.wakeAt)) {
		e.wakeAt = at
	}
}

// mark queues a member to be judged in the next step.
func (e *Engine) mark(m *member) {
	if m.serial == 0 {
		e.serials++
		m.serial = e.serials
	}
	if m.enqueue(forJudging) {
		e.dirty = append(e.dirty, m)
	}
}

// markAll queues every member for which picks returns true, including descendants.
func (e *Engine) markAll(picks func(*member) bool) {
	for _, r := range e.runs {
		for m := range r.members {
			m.walk(func(m *member) {
				if picks(m) {
					e.mark(m)
				}
			})
		}
	}
}

// note tells the user something, once.
func (e *Engine) note(level result.Level, format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	e.noteOnce(text, level, text)
}

// noteOnce tells the user something, unless a note on the same topic has been given.
func (e *Engine) noteOnce(topic string, level result.Level, text string) {
	const maxPerLevel = 100
	if !e.noted[topic] && e.noteCounts[level] < maxPerLevel {
		e.noted[topic], e.notes = true, append(e.notes, result.Note{Level: level, Text: text, Elapsed: e.now.Sub(e.start)})
		e.noteCounts[level]++
	}
}

func (e *Engine) abort(outcome result.Outcome, reason verdict.Reason, message string) {
	e.finish(result.Result{Outcome: outcome, Reason: reason, Message: message})
}

// Cancel ends the wait at once, with the verdicts as they are.
func (e *Engine) Cancel(now time.Time) *result.Result {
	e.setTime(now)
	e.finish(result.Cancellation())
	return e.result
}

// readsWhole reports whether a stream of this kind keeps every field. Only targets need every field, but other objects
// are read in the same way so that they can share the targets' streams. The data of a Secret or a ConfigMap is read
// only if judged is set, which means that a condition or a rule is evaluated on that object.
func (e *Engine) readsWhole(kind kinds.Resource, judged bool) bool {
	hasRule := e.plan.Waits[0].KindRules.For(kind) != nil // all the waits have the same rules
	return (e.whole || hasRule) && (judged || !kind.Is(kinds.Secret) && !kind.Is(kinds.ConfigMap))
}
