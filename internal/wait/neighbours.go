package wait

import (
	"slices"

	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/track"
	"github.com/kubewait/kubewait/internal/verdict"
)

// A member's judgement can depend on the judgements of its children: the objects upstream of it, and the objects that
// it manages. Children are judged after their parent, so the parent is judged again whenever a child's answer that it
// has used changes.

// isUpstream reports whether the member comes before its parent on the change's path.
func (m *member) isUpstream() bool { return m.asChild != nil && m.asChild.Link.IsUpstream() }

// isWitness reports whether the member is judged only to explain the overall health that its parent reports.
func (m *member) isWitness() bool { return m.asChild != nil && m.asChild.Witness != check.NoWitness }

// Upstream implements track.Neighbours.
func (m *member) Upstream(edge deploy.Edge) track.Standing {
	for child := range m.children {
		if to := child.asChild.Link.Edge; to.Relation == edge.Relation && to.To == edge.To {
			return child.asChild.standing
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

// reportToParent stores the parts of a judgement that the member's parent reads, and marks the parent if an upstream
// member's Standing has changed.
func (m *member) reportToParent(out *check.Output) {
	if m.asChild == nil {
		return
	}
	m.asChild.seen = out.Seen
	if !m.isUpstream() {
		return
	}
	// If the member's source may not be read, the member cannot be ruled out as part of the change's path.
	if out.State == verdict.LeftOut && m.refusal != "" {
		out.Verdict = verdict.Skipped(verdict.Forbidden, m.refusal)
	}
	if out.Standing.To != m.asChild.Link && (out.State == verdict.LeftOut || out.State == verdict.Unchecked) {
		out.Standing = track.Standing{To: m.asChild.Link}
	}
	if out.Standing != m.asChild.standing {
		m.asChild.standing = out.Standing
		m.run.engine.mark(m.asChild.parent)
	}
}

// noteBelow stores the summary of the member's children for Below. If the summary has changed and the last judgement
// used it, the member is judged again.
func (m *member) noteBelow(all *summary) {
	passing := all.required[verdict.Met] + all.required[verdict.Unchecked]
	below := track.Below{
		Stage: all.progress.Stage, Ready: passing > 0 && all.required[verdict.Pending]+all.required[verdict.Failed] == 0,
		HasOtherCause: all.unhealthyWitness != nil,
	}
	for _, image := range m.run.ExpectImages {
		isShown := slices.Contains(all.progress.Shown, image.Repository)
		below.ShowsImage = below.ShowsImage || isShown
		below.LacksImage = below.LacksImage || !isShown && slices.Contains(all.progress.Items, image.Repository)
	}
	if all.sawRevision != nil {
		below.Origin = all.sawRevision.asChild.seen
	}
	if excuse := all.excuse; excuse != nil && excuse.isWitness() {
		below.HarmlessCause = excuse.verdict.Note
	} else if excuse != nil {
		below.HarmlessCause = excuse.label() + ": " + excuse.verdict.Message
	}
	if below != m.tree.below && m.readsBelow {
		m.run.engine.mark(m)
	}
	m.tree.below = below
}

// noteImageIsNowhere records whether some expected image has a repository that no object uses yet. While that is so,
// any object may be about to get the image. When the answer changes, the unmet members are marked, and the result says
// whether there were any.
func (r *run) noteImageIsNowhere() (changed bool) {
	_, unused := r.unusedImage()
	if nowhere := unused && r.neverSeen == 0; nowhere != r.imageIsNowhere {
		r.imageIsNowhere, changed = nowhere, r.markUnmet()
	}
	return changed
}

// markUnmet marks every member that does not pass, and reports whether there were any.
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
