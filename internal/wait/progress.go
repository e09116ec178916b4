package wait

import (
	"time"

	"github.com/kubewait/kubewait/internal/check"
)

// Level is how much a note matters.
type Level int

// The levels of a note.
const (
	Info Level = iota
	Hint
	Warning
)

// Note is something to tell the user beside the verdicts.
type Note struct {
	Level Level
	Text  string
}

// mostRows is how many objects a Progress lists.
const mostRows = 50

// Progress is where a wait stands.
type Progress struct {
	Elapsed, Left time.Duration
	Met, Total    int
	// Changed are the objects whose verdict changed since the last Progress.
	Changed []Object
	// Rows are the objects in order; of many, only the first that are not met.
	Rows []Object
	// Shortfall is as in Result.
	Shortfall string
}

func (e *Engine) noteChange(m *member) {
	if !m.changed {
		m.changed, e.changes = true, append(e.changes, m)
	}
}

// Notes returns the notes that have not been taken yet.
func (e *Engine) Notes() []Note {
	notes := e.notes
	e.notes = nil
	return notes
}

// Progress returns where the wait stands, and what has changed since the last call.
func (e *Engine) Progress(now time.Time) Progress {
	e.now = now
	p := Progress{Elapsed: now.Sub(e.start)}
	for _, m := range e.changes {
		if m.changed = false; !m.left && m.verdict.Reason != Loading {
			p.Changed = append(p.Changed, m.report())
		}
	}
	e.changes = nil
	for _, r := range e.runs {
		p.Met += r.byName[check.Met] + r.bySelector[check.Met]
		p.Total += r.byName[check.Pending] + r.byName[check.Met] + r.byName[check.Failed] + r.matching()
		if left := max(0, r.deadline.Sub(now)); !r.done && (p.Left == 0 || left < p.Left) {
			p.Left = left
		}
		if reason, text := r.shortfall(); !r.done && p.Shortfall == "" && r.firstLookDone() && reason != "NotConfirmed" {
			p.Shortfall = text
		}
	}
	p.Rows = e.rows(p.Total > mostRows)
	return p
}

func (e *Engine) rows(skipMet bool) (rows []Object) {
	for _, r := range e.runs {
		for _, t := range r.targets {
			for m := range t.each {
				if len(rows) == mostRows {
					return rows
				}
				if state := m.verdict.State; state != check.LeftOut && (state != check.Met || !skipMet) {
					rows = append(rows, m.report())
				}
			}
		}
	}
	return rows
}
