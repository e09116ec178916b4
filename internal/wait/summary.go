package wait

import (
	"cmp"
	"math/bits"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/track"
	"github.com/kubewait/kubewait/internal/verdict"
)

// summary is what some of a member's children add to its verdict. The zero value adds nothing.
type summary struct {
	progress change.Progress
	unread   unreadInputs
	// required counts the children that the member has to wait for, by state.
	required [verdict.States]int
	// failed is the child that failed the member first. deepest is the pending child with the deepest reason.
	failed, deepest *member
	// sawRevision is a required child that has seen the expected revision.
	sawRevision *member
	// unhealthyWitness is a witness that is not healthy, and so blocks the member. excuse is a child that explains why
	// the member reports bad health, and that does not block the wait.
	unhealthyWitness, excuse *member
}

// summarise returns the summary of one child.
func (m *member) summarise(child *member) (s summary) {
	state, gates := child.verdict.State, child.role() == verdict.Required && m.role() == verdict.Required
	s.unread.firstAnswer = child.unread.firstAnswer
	switch {
	case child.isWitness():
		return summariseWitness(child, s)
	case state == verdict.LeftOut:
		return s
	case child.isUpstream(): // the member's own verdict says whether it waits for this child
		s.unread.required = gates && child.unread.required
		gates = !child.asChild.Link.Edge.Awaited
	case gates:
		s.unread.required, s.progress, s.required[state] = child.unread.required, s.progress.Join(child.progress), 1
		if child.asChild.Serves { // the member does not manage it
			s.required[state] = 0
		}
		if state == verdict.Met && child.verdict.LooksFailed {
			s.excuse = child
		}
		if child.asChild.seen.Where == track.Found {
			s.sawRevision = child
		}
	}
	switch {
	case state.Passes():
	case state == verdict.Failed && (gates || child.role() == verdict.CanFail && m.tree.own.State != verdict.Met):
		s.failed = child
	case gates || m.isExplainedBy(child):
		s.deepest = child
	}
	return s
}

func summariseWitness(child *member, s summary) summary {
	switch v := &child.verdict; {
	case child.asChild.exempt:
	case v.State == verdict.Pending:
		s.unhealthyWitness = child
	case v.State == verdict.LeftOut && v.Note != "":
		s.excuse = child
	}
	return s
}

// isExplainedBy reports whether a child that is not required may give the member its reason. An operator's old Job or
// finished pod may have nothing to do with the present change.
func (m *member) isExplainedBy(child *member) bool {
	if child.asChild.IsCause {
		return m.tree.own.State != verdict.Met
	}
	finishedWork := child.kind.Is(kinds.Job) || child.last != nil && child.last.Pod != nil && child.last.Pod.Finished()
	return m.tree.own.State != verdict.Met && (!finishedWork || child.asChild.IsHook) && !child.asChild.exempt && child.verdict.Reason.Depth() >= verdict.Missing
}

// join merges s with the summary of the following children. If two causes rank equally, the first child wins.
func (s summary) join(next *summary) summary {
	s.progress, s.failed, s.deepest = s.progress.Join(next.progress), earlier(s.failed, next.failed), deeper(s.deepest, next.deepest)
	s.sawRevision, s.unhealthyWitness, s.excuse = cmp.Or(s.sawRevision, next.sawRevision), deeper(s.unhealthyWitness, next.unhealthyWitness), cmp.Or(s.excuse, next.excuse)
	s.unread.firstAnswer = s.unread.firstAnswer || next.unread.firstAnswer
	s.unread.required = s.unread.required || next.unread.required
	for state, n := range next.required {
		s.required[state] += n
	}
	return s
}

func earlier(best, other *member) *member {
	if best == nil || other != nil && other.decidedAt.Before(best.decidedAt) {
		return other
	}
	return best
}

func deeper(best, other *member) *member {
	if best == nil || other != nil && other.verdict.Reason.Depth() > best.verdict.Reason.Depth() {
		return other
	}
	return best
}

// summaries is a segment tree over a member's children, so that a new verdict on one child does not require reading its
// siblings again. The second half has a summary for each child, and entry i joins the entries 2i and 2i+1.
type summaries []summary

// all covers every child.
func (tree summaries) all() *summary { return &tree[1] }

// summariseChildren rebuilds the segment tree after the member's own verdict or its list of children has changed.
func (m *member) summariseChildren() {
	leaves := 1 << bits.Len(uint(max(len(m.tree.children), 1)-1))
	tree := make(summaries, 2*leaves)
	for i, child := range m.tree.children {
		child.asChild.position, tree[leaves+i] = i, m.summarise(child)
	}
	for i := leaves - 1; i > 0; i-- {
		tree[i] = tree[2*i].join(&tree[2*i+1])
	}
	m.tree.summaries = tree
}

// summariseAgain updates the segment tree with a child's new verdict.
func (m *member) summariseAgain(child *member) {
	tree := m.tree.summaries
	i := len(tree)/2 + child.asChild.position
	for tree[i] = m.summarise(child); i > 1; {
		i /= 2
		tree[i] = tree[2*i].join(&tree[2*i+1])
	}
}
