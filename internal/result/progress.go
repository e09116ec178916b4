package result

import (
	"fmt"
	"slices"
	"time"

	"github.com/kubewait/kubewait/internal/verdict"
)

// Level is how much a note matters.
type Level int

// The levels of a note.
const (
	Info Level = iota
	// Event is something that has happened in the cluster during the wait.
	Event
	Hint
	Warning
)

// Note is something to tell the user beside the verdicts.
type Note struct {
	Level   Level
	Text    string
	Elapsed time.Duration
}

// Progress is where a wait stands.
type Progress struct {
	Elapsed, Left time.Duration
	Met, Total    int
	// Changed has a row for each target in which something has changed since the last Progress. For a target that is
	// not met, the row describes the object that the target is waiting for.
	Changed []Row
	// HeldBy is the row of the object that holds up the first target that is not met.
	HeldBy Row
	// Rows are the objects in order. With many objects, Rows has only the first objects that are not met.
	Rows []Row
	// Shortfall is as in Result.
	Shortfall string
}

// RowState is how a row of progress is marked.
type RowState int

// The states of a row. A troubled object is pending, and one of its pods has a problem.
const (
	RowPending RowState = iota
	RowTroubled
	RowMet
	RowFailed
	RowLeftOut
)

// Row is one object's progress in one line.
type Row struct {
	Label, Namespace string
	// Target identifies the row's target, for rows in Progress.Changed. Stage names the object's stage, if it has one.
	Target, Stage string
	// Meaning is a key for dropping repeated rows: it is equal for rows that differ only in details such as a restart
	// count. Fleeting marks a state that most objects leave within a moment.
	Meaning  string
	Fleeting bool
	// Depth is 0 for a target, 1 for its children, and so on.
	Depth int
	State RowState
	// Reason is set for a troubled or failed object. Text has it too.
	Reason, Text  string
	Ready, Wanted int
	Elapsed       time.Duration
}

// Row describes the object in one line, with its worst problem.
func (o Object) Row() Row {
	row := Row{Label: o.Label(), Namespace: o.Namespace, Text: o.Message, Ready: o.Ready, Wanted: o.Wanted, Elapsed: o.Elapsed}
	row.Stage, row.Meaning = o.Stage.String(), o.Message
	row.Fleeting = o.State == verdict.Pending &&
		slices.Contains([]verdict.Reason{verdict.StaleStatus, verdict.NotObserved, verdict.Unexplained, verdict.AwaitingSync}, o.Reason)
	switch o.State {
	case verdict.Met:
		row.State = RowMet
		return row
	case verdict.Unchecked:
		row.State, row.Text = RowLeftOut, "not checked, as "+o.Note
		return row
	case verdict.LeftOut:
		row.State, row.Text = RowLeftOut, "left out, as "+o.Message
		return row
	case verdict.Failed:
		row.State, row.Reason = RowFailed, o.Reason.String()
	case verdict.Pending:
	}
	if p, ok := o.WorstProblem(); ok {
		row.State, row.Reason = max(row.State, RowTroubled), p.Reason.String()
		row.Text, row.Meaning = row.Text+fmt.Sprintf("; %s: %s", p.Reason, p.Summary), row.Meaning+p.Container+p.Reason.String()
		if p.Logs == verdict.NoLogs && p.Detail != "" {
			row.Text += ": " + verdict.Cut(p.Detail, 300)
		}
		if p.Earlier {
			row.Text += ", " + verdict.EarlierPod
		}
	}
	return row
}
