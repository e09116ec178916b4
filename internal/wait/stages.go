package wait

import (
	"slices"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/verdict"
)

// timeline is when a member was seen at each stage of the expected change. It is only for reports.
type timeline struct {
	stages []result.Reached
	// fetchedAfter is when the member's source was first seen to have the expected revision.
	fetchedAfter time.Duration
	// done is the last action that a deployer has reported, and doneAfter is when that action was first seen.
	done      string
	doneAfter time.Duration
	// isProgressing is set while a parent that is not a deployer does not pass by itself. For such a parent, doneAfter
	// is when the flag was last cleared.
	isProgressing bool
	// passedDown is the stage that the member's children last inherited.
	passedDown change.Stage
}

// trackedStage is the stage of the expected change in the member's own object, capped at Applied.
func (m *member) trackedStage() change.Stage {
	if m.tree != nil {
		return min(m.tree.own.Progress.Stage, change.Applied)
	}
	return min(m.progress.Stage, change.Applied)
}

// ownStage is the member's stage, ignoring its children. A child that the expected change does not apply to inherits
// the stage from its parent.
func (m *member) ownStage() change.Stage {
	if stage := m.trackedStage(); stage != change.Unrelated || m.asChild == nil {
		return stage
	}
	return m.asChild.parent.stageOfChildren()
}

// stageOfChildren is the stage that the member's children inherit. A child deployer that has its new spec may not have
// applied its own resources yet, so they stay at Applying until the deployer passes.
func (m *member) stageOfChildren() change.Stage {
	stage := m.ownStage()
	isBusy := m.trackedStage() == change.Unrelated && m.verdict.Deployed != nil && m.tree != nil && !m.tree.own.State.Passes()
	if stage == change.Failed || stage == change.Applied && isBusy {
		return change.Applying
	}
	return stage
}

// stage is the lowest stage among the member and its children.
func (m *member) stage() change.Stage {
	if m.progress.Stage != change.Unrelated {
		return m.progress.Stage
	}
	return change.Progress{Stage: m.ownStage()}.WithConditionsMet(m.verdict.State == verdict.Met).Stage
}

// noteStage adds the stages of a new verdict to the timeline. Serving is the only stage that can be removed again.
func (m *member) noteStage() {
	own, whole := m.ownStage(), m.stage()
	if whole == change.Unrelated || m.verdict.Reason == verdict.Loading {
		return
	}
	if m.timeline == nil {
		m.timeline = &timeline{}
	}
	t, elapsed := m.timeline, m.run.engine.now.Sub(m.run.engine.start)
	if d := m.verdict.Deployed; d != nil {
		if d.Source != "" && t.fetchedAfter == 0 {
			t.fetchedAfter = elapsed
		}
		if d.Done != t.done && d.Done != "" {
			t.done, t.doneAfter = d.Done, elapsed
		}
	} else if m.tree != nil && !m.tree.own.State.Passes() {
		t.isProgressing = true
	} else if t.isProgressing {
		t.isProgressing, t.doneAfter = false, elapsed
	}
	t.stages = slices.DeleteFunc(t.stages, func(r result.Reached) bool { return r.Stage == change.Serving && whole != change.Serving })
	if own == change.Unrelated { // only its children show the change
		own = min(whole, change.Applied)
	}
	for _, stage := range []change.Stage{own, whole} {
		known := slices.ContainsFunc(t.stages, func(r result.Reached) bool { return r.Stage == stage })
		if !known && (stage == own || stage == change.Serving) {
			t.stages = append(t.stages, result.Reached{Stage: stage, After: elapsed})
		}
	}
	if stage := m.stageOfChildren(); stage != t.passedDown {
		t.passedDown = stage
		for child := range m.children {
			child.noteStage()
		}
	}
}

// changeBegan is when the change reached the member or one of its ancestors. It is zero unless that object was first
// seen awaiting the change.
func (m *member) changeBegan() (began time.Time) {
	if m.asChild != nil {
		began = m.asChild.parent.changeBegan()
	}
	if t := m.timeline; t != nil && began.IsZero() && len(t.stages) > 1 && t.stages[0].Stage == change.Awaited {
		// A fast controller can write an Event before it writes the status that shows the change.
		const lead = 2 * time.Second
		return m.run.engine.start.Add(t.stages[1].After - lead)
	}
	return began
}
