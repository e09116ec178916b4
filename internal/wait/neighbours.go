package wait

import (
	"slices"

	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/track"
	"github.com/kubewait/kubewait/internal/verdict"
)

// A member's judgement can go by those of the members that it has led to: what is upstream of it, and what it manages.
// Those are judged after it, so it is judged again whenever an answer that it has asked for changes.

// isUpstream reports whether the member is judged for one that comes after it on the change's path.
func (m *member) isUpstream() bool { return m.of != nil && m.of.Link.IsUpstream() }

// isWitness reports whether the member is judged only to explain its parent's summary.
func (m *member) isWitness() bool { return m.of != nil && m.of.Witness != check.NoWitness }

// Upstream implements track.Neighbours.
func (m *member) Upstream(edge deploy.Edge) track.Standing {
	for child := range m.children {
		if to := child.of.Link.Edge; to.Relation == edge.Relation && to.To == edge.To {
			return child.of.standing
		}
	}
	return track.Standing{}
}

// Below implements track.Neighbours.
func (m *member) Below() track.Below {
	m.readsBelow = true
	if m.tree == nil {
		return track.Below{}
	}
	return m.tree.below
}

// answer keeps what a judgement has to tell the member's parent.
func (m *member) answer(out *check.Output) {
	if m.of == nil {
		return
	}
	m.of.seen = out.Seen
	if !m.isUpstream() {
		return
	}
	if out.State == verdict.LeftOut && m.refusal != "" { // without its source, it is not known to be off the path
		out.Verdict = verdict.Skipped(verdict.Forbidden, m.refusal)
	}
	if out.Standing.To != m.of.Link && (out.State == verdict.LeftOut || out.State == verdict.Unchecked) {
		out.Standing = track.Standing{To: m.of.Link}
	}
	if out.Standing != m.of.standing {
		m.of.standing = out.Standing
		m.run.engine.mark(m.of.parent)
	}
}

// noteBelow keeps what the member's children have come to.
func (m *member) noteBelow(all *summary) {
	passing := all.required[verdict.Met] + all.required[verdict.Unchecked]
	below := track.Below{
		Stage: all.progress.Stage, Ready: passing > 0 && all.required[verdict.Pending]+all.required[verdict.Failed] == 0,
		Accused: all.accused != nil,
	}
	for _, image := range m.run.ExpectImages {
		isShown := slices.Contains(all.progress.Shown, image.Repository)
		below.ShowsImage = below.ShowsImage || isShown
		below.LacksImage = below.LacksImage || !isShown && slices.Contains(all.progress.Items, image.Repository)
	}
	if all.finder != nil {
		below.Origin = all.finder.of.seen
	}
	if excuse := all.excuse; excuse != nil && excuse.isWitness() {
		below.Excuse = excuse.verdict.Note
	} else if excuse != nil {
		below.Excuse = excuse.label() + ": " + excuse.verdict.Message
	}
	if below != m.tree.below && m.readsBelow {
		m.run.engine.mark(m)
	}
	m.tree.below = below
}

// noteImageIsNowhere keeps whether an expected image's repository is one that no object uses yet. Until one does, any
// object may be about to get it. It reports whether that has changed, and then has the members judged again.
func (r *run) noteImageIsNowhere() (changed bool) {
	_, unused := r.unusedImage()
	if nowhere := unused && r.neverSeen == 0; nowhere != r.imageIsNowhere {
		r.imageIsNowhere, changed = nowhere, r.markUnmet()
	}
	return changed
}

// markUnmet has each member that does not pass judged again, and reports whether there is one.
func (r *run) markUnmet() (found bool) {
	for m := range r.members {
		m.walk(func(m *member) {
			if !m.verdict.State.Passes() {
				r.engine.mark(m)
				found = true
			}
		})
	}
	return found
}
