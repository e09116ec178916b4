package wait

import (
	"cmp"
	"fmt"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/verdict"
)

// markCombine queues a member to have its verdict combined with its children's, after the dirty members are judged.
func (e *Engine) markCombine(m *member) {
	if m.enqueue(forCombining) {
		e.uncombined[m.depth()] = append(e.uncombined[m.depth()], m)
	}
}

// combineAll combines the queued parents, deepest first, so that each parent is combined only once.
func (e *Engine) combineAll() {
	for depth := len(e.uncombined) - 1; depth >= 0; depth-- {
		for _, m := range e.uncombined[depth] {
			m.queued &^= forCombining
			if m.state < finalState && m.run.phase != phaseMet {
				m.publish(m.combine())
			}
		}
		e.uncombined[depth] = nil
	}
}

// combine returns the verdict on a member together with its children. The member is met when its own object and all its
// required children are met. It fails when a child that can fail it has failed. While pending, it takes the reason of
// its deepest cause.
func (m *member) combine() (verdict.Verdict, change.Progress, unreadInputs) {
	t := m.tree
	own := summary{progress: t.own.Progress, unread: t.ownUnread}
	v, all := t.own.Verdict, own.join(t.summaries.all())
	progress := all.progress
	m.noteBelow(t.summaries.all())
	t.cause = cmp.Or(all.failed, all.deepest)
	if t.cause == nil && all.unhealthyWitness != nil && v.Reason == verdict.NotReady && all.unhealthyWitness.verdict.Reason != verdict.Loading {
		t.cause = all.unhealthyWitness
	}
	if v.State == verdict.Failed && all.failed == nil && t.cause != nil && (t.cause.verdict.Reason == verdict.AwaitingChange || t.cause.asChild.Serves) {
		// A child does not explain the member's own failure if the child only lacks the change, or if it serves for the
		// member and so waits for it.
		t.cause = nil
	}
	v = m.withCause(v, all.failed != nil, all.required)
	underWay := (progress.Stage == change.Applying || progress.Stage >= change.Applied) && (v.Reason == verdict.NotReady || v.Reason == verdict.RollingOut)
	if t.blocker = t.cause; t.cause == nil && underWay && t.own.Advice == "" {
		t.blocker = all.deepest
	}
	return v, progress, all.unread
}

// failedByChild reports whether the member's failure is a child's, and not its own.
func (m *member) failedByChild() bool {
	return m.tree != nil && m.tree.cause != nil && m.tree.own.State != verdict.Failed
}

// withCause adds to a member's own verdict the counts of its required children, by state, and the state of its cause.
func (m *member) withCause(v verdict.Verdict, childFailed bool, required [verdict.States]int) verdict.Verdict {
	t := m.tree
	goal := "ready"
	if m.run.AcceptsAbsence() {
		goal = "gone"
	}
	ready, unchecked := required[verdict.Met], required[verdict.Unchecked]
	if all := ready + unchecked + required[verdict.Pending] + required[verdict.Failed]; all > 0 && v.State != verdict.Failed {
		switch {
		case all > 1:
			v.Message += fmt.Sprintf("; %d of the %d objects that it manages %s %s", ready, all, isOrAre(ready), goal)
		case unchecked == 1:
			v.Message += "; the object that it manages is not checked"
		case ready == 1:
			v.Message += "; the object that it manages is " + goal
		default:
			v.Message += "; the object that it manages is not " + goal
		}
		if unchecked > 0 && all > 1 {
			v.Message += fmt.Sprintf(", and %d %s not checked", unchecked, isOrAre(unchecked))
		}
		v.Ready, v.Wanted = ready, all-unchecked
	}
	switch cause := t.cause; {
	case cause == nil:
	case v.State == verdict.Failed:
		if childFailed && !v.FromFailOn && !v.KeepsReason {
			v.Reason = cause.verdict.Reason
		}
	case childFailed:
		v.State, v.Reason, v.Advice, v.FromFailOn = verdict.Failed, cause.verdict.Reason, "", cause.verdict.FromFailOn
	case v.State == verdict.Met || cause.isWitness() || cause.asChild.IsCause || cause.verdict.Reason.Depth() > v.Reason.Depth():
		v.State, v.Reason, v.Advice = verdict.Pending, cause.verdict.Reason, ""
	default:
		t.cause = nil
	}
	return v
}

func isOrAre(n int) string {
	if n == 1 {
		return "is"
	}
	return "are"
}

// deepestCause follows the causes down from the member.
func (m *member) deepestCause() *member {
	for m.tree != nil && m.tree.cause != nil {
		m = m.tree.cause
	}
	return m
}
