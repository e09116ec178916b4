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
	// fetchedAfter is when its source was seen to have the expected revision.
	fetchedAfter time.Duration
	// done is the last thing that a deployer has done, which was first seen doneAfter.
	done      string
	doneAfter time.Duration
	// isAtWork is set while any other object with children is not ready itself. Its doneAfter is when that last ended.
	isAtWork bool
	// passedDown is the stage that its children have last been given.
	passedDown change.Stage
}

// trackedStage is how far an expectation that is about the member itself has come.
func (m *member) trackedStage() change.Stage {
	if m.tree != nil {
		return min(m.tree.own.Progress.Stage, change.Applied)
	}
	return min(m.progress.Stage, change.Applied)
}

// ownStage is the member's stage apart from its children. A child that no expectation is about has it from its parent.
func (m *member) ownStage() change.Stage {
	if stage := m.trackedStage(); stage != change.Unrelated || m.of == nil {
		return stage
	}
	return m.of.parent.stageOfChildren()
}

// stageOfChildren is what the member's children take from it. A deployer that has been applied has yet to apply them.
func (m *member) stageOfChildren() change.Stage {
	stage := m.ownStage()
	isBusy := m.trackedStage() == change.Unrelated && m.verdict.Deployed != nil && m.tree != nil && !m.tree.own.State.Passes()
	if stage == change.Failed || stage == change.Applied && isBusy {
		return change.Applying
	}
	return stage
}

// stage is the lowest of the member's and its children's.
func (m *member) stage() change.Stage {
	if m.progress.Stage != change.Unrelated {
		return m.progress.Stage
	}
	return change.Progress{Stage: m.ownStage()}.WithConditionsMet(m.verdict.State == verdict.Met).Stage
}

// noteStage records the stages of a new verdict. Serving is the only one that can be taken back.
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
		t.isAtWork = true
	} else if t.isAtWork {
		t.isAtWork, t.doneAfter = false, elapsed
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

// changeBegan is when the change came to the member or to an object above it, if that has been seen to await it.
func (m *member) changeBegan() (began time.Time) {
	if m.of != nil {
		began = m.of.parent.changeBegan()
	}
	if t := m.timeline; t != nil && began.IsZero() && len(t.stages) > 1 && t.stages[0].Stage == change.Awaited {
		// The event of a quick controller can be written before the status that shows the change.
		const lead = 2 * time.Second
		return m.run.engine.start.Add(t.stages[1].After - lead)
	}
	return began
}
