package wait

import (
	"time"

	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/verdict"
)

// mostRows is how many objects a Progress lists.
const mostRows = 50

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
	for _, m := range e.changes {
		m.queued &^= forProgress
		if m.state != leftState && m.verdict.Reason != verdict.Loading {
			p.Changed = append(p.Changed, m.report().Row())
		}
	}
	e.changes = nil
	for _, r := range e.runs {
		p.Met += r.byName[verdict.Met] + r.bySelector[verdict.Met]
		p.Total += r.byName[verdict.Pending] + r.byName[verdict.Met] + r.byName[verdict.Failed] + r.matching()
		if left := max(0, r.deadline.Sub(now)); r.phase != phaseMet && (p.Left == 0 || left < p.Left) {
			p.Left = left
		}
		if reason, text := r.shortfall(); r.phase != phaseMet && p.Shortfall == "" && r.firstLookDone() && reason != "NotConfirmed" {
			p.Shortfall = text
		}
	}
	p.Rows = e.rows(p.Total > mostRows)
	return p
}

func (e *Engine) rows(skipMet bool) (rows []result.Row) {
	for _, r := range e.runs {
		for m := range r.membersInOrder {
			if len(rows) == mostRows {
				return rows
			}
			if state := m.verdict.State; state != verdict.LeftOut && (state != verdict.Met || !skipMet) {
				rows = append(rows, m.report().Row())
			}
		}
	}
	return rows
}
