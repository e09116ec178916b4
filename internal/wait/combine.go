package wait

import (
	"cmp"
	"fmt"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/verdict"
)

// markCombine has a member's verdict combined again with its children's, after the members that are due have been judged.
func (e *Engine) markCombine(m *member) {
	if m.enqueue(forCombining) {
		e.uncombined[m.depth()] = append(e.uncombined[m.depth()], m)
	}
}

// combineAll goes from the deepest parents up, so that each is combined once.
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

// combine gives the verdict on a member and what it manages. The member is met when it and all its required children
// are. It fails with a child that can fail it, and while it is pending it has the reason of its deepest cause.
func (m *member) combine() (verdict.Verdict, change.Progress, unreadInputs) {
	t := m.tree
	own := summary{progress: t.own.Progress, unread: t.ownUnread}
	v, all := t.own.Verdict, own.join(t.summaries.all())
	progress := all.progress
	m.noteBelow(t.summaries.all())
	t.cause = cmp.Or(all.failed, all.deepest)
	if t.cause == nil && all.accused != nil && v.Reason == verdict.NotReady && all.accused.verdict.Reason != verdict.Loading {
		t.cause = all.accused
	}
	if v.State == verdict.Failed && all.failed == nil && t.cause != nil && (t.cause.verdict.Reason == verdict.AwaitingChange || t.cause.of.Serves) {
		t.cause = nil // a child that only lacks the change does not explain why, nor does one that waits for this member
	}
	v = m.withCause(v, all.failed != nil, all.required)
	underWay := (progress.Stage == change.Applying || progress.Stage >= change.Applied) && (v.Reason == verdict.NotReady || v.Reason == verdict.RollingOut)
	if t.holder = t.cause; t.cause == nil && underWay && t.own.Advice == "" {
		t.holder = all.deepest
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
	case v.State == verdict.Met || cause.isWitness() || cause.of.IsCause || cause.verdict.Reason.Depth() > v.Reason.Depth():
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
