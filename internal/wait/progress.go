package wait

import (
	"cmp"
	"slices"
	"time"

	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/verdict"
)

// maxRows is how many objects a Progress lists.
const maxRows = 50

// Notes returns the notes that have not been taken yet.
func (e *Engine) Notes() []result.Note {
	notes := e.notes
	e.notes = nil
	return notes
}

// Progress returns where the wait stands, and what has changed since the last call.
func (e *Engine) Progress(now time.Time) result.Progress {
	e.setTime(now)
	p := result.Progress{Elapsed: now.Sub(e.start)}
	slices.SortStableFunc(e.changes, func(a, b *member) int { return cmp.Compare(a.depth(), b.depth()) })
	for _, m := range e.changes {
		m.queued &^= forProgress
		if m.state != leftState && m.verdict.Reason != verdict.Loading {
			p.Changed = append(p.Changed, m.row())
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
	p.Rows = e.rows(p.Total > maxRows)
	return p
}

// noteProgress queues a member for the next Progress if a new verdict reads differently. A child that is ready when it
// is first judged is not worth a line.
func (m *member) noteProgress(v verdict.Verdict) {
	before, _ := m.verdict.WorstProblem()
	now, _ := v.WorstProblem()
	changed := v.State != m.verdict.State || v.Message != m.verdict.Message || now.Summary != before.Summary
	firstVerdict := m.verdict.Message == "" || m.verdict.Reason == verdict.Loading
	unremarkable := m.of != nil && (v.State == verdict.LeftOut || v.State.Passes() && (firstVerdict || m.verdict.State == v.State))
	if changed && !unremarkable && m.enqueue(forProgress) {
		m.run.engine.changes = append(m.run.engine.changes, m)
	}
}

func (m *member) row() result.Row {
	row := m.describe().Row()
	row.Depth = m.depth()
	return row
}

func (e *Engine) rows(skipMet bool) (rows []result.Row) {
	for _, r := range e.runs {
		for m := range r.membersInOrder {
			if len(rows) >= maxRows {
				return rows[:maxRows]
			}
			if state := m.verdict.State; state != verdict.LeftOut && (state != verdict.Met || !skipMet) {
				rows = m.appendRows(rows)
			}
		}
	}
	return rows[:min(len(rows), maxRows)]
}

// appendRows adds the member and, below it, the children that are not met. Its own row has the count of those that are.
func (m *member) appendRows(rows []result.Row) []result.Row {
	rows = append(rows, m.row())
	for child := range m.children {
		if state := child.verdict.State; len(rows) < maxRows && !state.Passes() && state != verdict.LeftOut && m.verdict.State != verdict.Met {
			rows = child.appendRows(rows)
		}
	}
	return rows
}
