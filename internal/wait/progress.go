package wait

import (
	"fmt"
	"slices"
	"time"

	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Observer is told how a wait is going.
type Observer interface {
	Note(result.Note)
	Progress(result.Progress)
}

const (
	// progressDelay batches a burst of changes into one Progress, and keeps a wait that ends at once from printing any.
	progressDelay = 200 * time.Millisecond
	// idleProgress keeps a live view's clock moving.
	idleProgress = time.Second
	// maxRows is how many objects a Progress lists.
	maxRows = 50
)

// Report tells the observer what is new after a Step. It returns the time of the next Step: wakeAt, or an earlier time
// if a Progress is due sooner.
func (e *Engine) Report(observer Observer, wakeAt time.Time) time.Time {
	for _, note := range e.notes {
		observer.Note(note)
	}
	e.notes = nil
	reportAt := e.reportedAt.Add(idleProgress)
	if len(e.changes) > 0 || slices.ContainsFunc(e.urlChecks, func(s *urlCheck) bool { return s.rowChanged }) {
		reportAt = e.reportedAt.Add(progressDelay)
	}
	if !e.now.Before(reportAt) && e.result == nil {
		observer.Progress(e.progress())
		e.reportedAt, reportAt = e.now, e.now.Add(idleProgress)
	}
	if wakeAt.IsZero() || reportAt.Before(wakeAt) {
		return reportAt
	}
	return wakeAt
}

// progress returns where the wait stands, and what has changed since the last call.
func (e *Engine) progress() result.Progress {
	now := e.now
	p := result.Progress{Elapsed: now.Sub(e.start)}
	for _, m := range e.changes {
		m.queued &^= forProgress
		if blocker := m.blocker(); m.state != removedState && blocker.verdict.Reason != verdict.Loading {
			p.Changed = append(p.Changed, m.rowOf(blocker))
		}
	}
	e.changes = nil
	for _, r := range e.runs {
		p.Met += r.byName[verdict.Met] + r.bySelector[verdict.Met]
		p.Total += r.size()
		if left := max(0, r.deadline.Sub(now)); r.phase != phaseMet && (p.Left == 0 || left < p.Left) {
			p.Left = left
		}
		if reason, text := r.shortfall(); r.phase != phaseMet && p.Shortfall == "" && r.firstLookDone() && reason != notConfirmed && text != "" {
			p.Shortfall = r.context.Says(text)
		}
	}
	p.Rows, p.HeldBy = e.rows(p.Total > maxRows)
	e.addURLsTo(&p)
	return p
}

// noteProgress queues a member's target for the next Progress if a new verdict reads differently.
func (m *member) noteProgress(v verdict.Verdict) {
	before, _ := m.verdict.WorstProblem()
	now, _ := v.WorstProblem()
	changed := v.State != m.verdict.State || v.Message != m.verdict.Message || now.Summary != before.Summary
	if target := m.root(); changed && target.enqueue(forProgress) {
		m.run.engine.changes = append(m.run.engine.changes, target)
	}
}

// blocker returns the descendant that blocks the member, or the member itself.
func (m *member) blocker() *member {
	for m.tree != nil && m.tree.blocker != nil && !m.verdict.State.Passes() {
		m = m.tree.blocker
	}
	return m
}

// rowOf returns a target's line of progress, which describes the object that blocks the target.
func (m *member) rowOf(blocker *member) result.Row {
	o := blocker.describe()
	if o.State != verdict.Met {
		o.Message = o.Own.Message
	}
	row := o.Row()
	if v := &m.verdict; blocker != m && v.Wanted > 1 {
		row.Text += fmt.Sprintf("; %s has %d of %d objects done", m.label(), v.Ready, v.Wanted)
	}
	row.Target = m.key.Namespace + " " + m.label()
	return row
}

func (m *member) row() result.Row {
	row := m.describe().Row()
	row.Depth = m.depth()
	return row
}

func (e *Engine) rows(skipMet bool) (rows []result.Row, heldBy result.Row) {
	for _, r := range e.runs {
		for m := range r.membersInOrder {
			if len(rows) >= maxRows {
				return rows[:maxRows], heldBy
			}
			if m.verdict.State == verdict.Pending && heldBy.Label == "" {
				heldBy = m.rowOf(m.blocker())
			}
			if state := m.verdict.State; state != verdict.LeftOut && (state != verdict.Met || !skipMet) {
				rows = m.appendRows(rows)
			}
		}
	}
	return rows[:min(len(rows), maxRows)], heldBy
}

// appendRows adds the member's row, and below it the rows of its children that are not met. The member's own row counts
// the children that are met.
func (m *member) appendRows(rows []result.Row) []result.Row {
	rows = append(rows, m.row())
	for child := range m.children {
		if state := child.verdict.State; len(rows) < maxRows && !state.Passes() && state != verdict.LeftOut && m.verdict.State != verdict.Met {
			rows = child.appendRows(rows)
		}
	}
	return rows
}
