package wait

import (
	"cmp"
	"fmt"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/kinds"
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
	v, progress, unread := t.own.Verdict, t.own.Progress, t.ownUnread
	var failed, deepest *member
	var required [verdict.States]int
	for _, child := range t.children {
		state, gates := child.verdict.State, child.role() == verdict.Required && m.role() == verdict.Required
		unread.firstAnswer = unread.firstAnswer || child.unread.firstAnswer
		if state == verdict.LeftOut {
			continue
		}
		if gates {
			unread.required = unread.required || child.unread.required
			progress = progress.Join(child.progress)
			required[state]++
		}
		switch {
		case state.Passes():
		case state == verdict.Failed && (gates || child.role() == verdict.CanFail && t.own.State != verdict.Met):
			failed = earlier(failed, child)
		case gates || m.isExplainedBy(child):
			deepest = deeper(deepest, child)
		}
	}
	t.cause = cmp.Or(failed, deepest)
	if m.failsOnEarlierVersion(progress) {
		v.State = verdict.Pending
	}
	v = m.withCause(v, failed != nil, required)
	underWay := (progress.Stage == change.Applying || progress.Stage >= change.Applied) && (v.Reason == verdict.NotReady || v.Reason == verdict.RollingOut)
	if t.holder = t.cause; t.cause == nil && underWay && t.own.Advice == "" {
		t.holder = deepest
	}
	return v, progress, unread
}

// failedByChild reports whether the member's failure is a child's, and not its own.
func (m *member) failedByChild() bool {
	return m.tree != nil && m.tree.cause != nil && m.tree.own.State != verdict.Failed
}

// isExplainedBy reports whether a child that is only shown may give the member its reason. An operator's old Job or
// finished pod may have nothing to do with the present change.
func (m *member) isExplainedBy(child *member) bool {
	finishedWork := child.kind.Is(kinds.Job) || child.last != nil && child.last.Pod != nil && child.last.Pod.Finished()
	return m.tree.own.State != verdict.Met && (!finishedWork || child.of.IsHook) && !child.of.exempt && child.verdict.Reason.Depth() >= verdict.Missing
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
	case v.State == verdict.Met || cause.verdict.Reason.Depth() > v.Reason.Depth():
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

func earlier(best, other *member) *member {
	if best == nil || other.decidedAt.Before(best.decidedAt) {
		return other
	}
	return best
}

func deeper(best, other *member) *member {
	if best == nil || other.verdict.Reason.Depth() > best.verdict.Reason.Depth() {
		return other
	}
	return best
}

// deepestCause follows the causes down from the member.
func (m *member) deepestCause() *member {
	for m.tree != nil && m.tree.cause != nil {
		m = m.tree.cause
	}
	return m
}
