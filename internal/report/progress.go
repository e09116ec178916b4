package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/status"
	"github.com/kubewait/kubewait/internal/verdict"
)

const (
	heartbeat = 30 * time.Second
	// One Progress prints at most maxAtOnce rows. After maxLines in all, only the heartbeat is printed, since GitLab
	// cuts a job's log at 4 MiB and the explanation comes last.
	maxAtOnce = 10
	maxLines  = 1000
	// fleeting is how long a row marked Fleeting must last before it is printed. maxRemembered bounds the size of
	// progressLines.said.
	fleeting      = 2 * time.Second
	maxRemembered = 20_000
)

// progressLines is the state of progress as plain lines.
type progressLines struct {
	lines     int
	lastAt    time.Duration
	shortfall string
	// said has two kinds of key. A key made of target, label and meaning records that such a row has been printed. A
	// key that is only a target records whether that target's last row was met.
	said map[string]bool
	held []heldRow
}

// heldRow is a row marked Fleeting, which is printed only if the state lasts.
type heldRow struct {
	result.Row
	since time.Duration
}

// Progress implements wait.Observer.
func (l *Log) Progress(p result.Progress) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.quiet:
	case l.live != nil:
		l.live.draw(l, p)
	default:
		l.printChanges(p)
	}
}

func (l *Log) printChanges(p result.Progress) {
	state := &l.progress
	say := func(format string, args ...any) {
		l.line(plain, "[%5s] %s", status.Seconds(p.Elapsed), fmt.Sprintf(format, args...))
		state.lines, state.lastAt = state.lines+1, p.Elapsed
	}
	if state.lines < maxLines {
		rows := state.newRows(p)
		for _, o := range rows[:min(len(rows), maxAtOnce)] {
			say("%s %s", glyph(o.State), describeRow(o))
		}
		if more := len(rows) - maxAtOnce; more > 0 {
			say("and %d more changed; %d of %d done", more, p.Met, p.Total)
		}
		if p.Shortfall != state.shortfall && p.Shortfall != "" {
			say("… %s", p.Shortfall)
		}
	}
	state.shortfall = p.Shortfall
	if p.Elapsed-state.lastAt >= heartbeat {
		say("still waiting, %s left: %d of %d done%s", status.Seconds(p.Left), p.Met, p.Total, firstPending(p))
	}
}

// newRows returns the rows that have not yet been printed for their target, or that change whether the target is met.
// Repeats are dropped because a retrying controller or a crashing container cycles through the same states.
func (state *progressLines) newRows(p result.Progress) (rows []result.Row) {
	changed := map[string]bool{}
	for _, row := range p.Changed {
		changed[row.Target] = true
	}
	var due []result.Row
	state.held = slices.DeleteFunc(state.held, func(held heldRow) bool {
		isDue := p.Elapsed-held.since >= fleeting
		if isDue && !changed[held.Target] {
			due = append(due, held.Row)
		}
		return isDue || changed[held.Target]
	})
	for _, row := range p.Changed {
		if row.Fleeting {
			state.held = append(state.held, heldRow{row, p.Elapsed})
		} else {
			due = append(due, row)
		}
	}
	for _, row := range due {
		key := strings.Join([]string{row.Target, row.Label, row.Meaning}, "\n")
		if wasMet := state.said[row.Target]; !state.said[key] || wasMet != (row.State == result.RowMet) {
			rows = append(rows, row)
		}
		if state.said[row.Target] = row.State == result.RowMet; len(state.said) < maxRemembered {
			state.said[key] = true
		}
	}
	return rows
}

// describeRow formats a row. For an object that is not met, it includes the stage that the change has reached.
func describeRow(row result.Row) string {
	if row.Stage == "" || row.State == result.RowMet {
		return row.Label + ": " + row.Text
	}
	return fmt.Sprintf("%s (%s): %s", row.Label, row.Stage, row.Text)
}

// firstPending describes what holds up the first target that is not met.
func firstPending(p result.Progress) string {
	if p.HeldBy.Label != "" {
		row := p.HeldBy // shortened, since the full text has been printed before
		if row.Text, _, _ = strings.Cut(row.Text, "; "); len(row.Text) > 2*verdict.ErrorSuffixLength {
			row.Text, _, _ = strings.Cut(row.Text, ": ")
		}
		return "; " + describeRow(row)
	}
	if p.Shortfall != "" {
		return "; " + p.Shortfall
	}
	return ""
}

func glyph(state result.RowState) string {
	return [...]string{result.RowPending: "…", result.RowTroubled: "…", result.RowMet: "✓", result.RowFailed: "✗", result.RowLeftOut: "-"}[state]
}

// branch indents the row of an object that another manages.
func branch(depth int) string {
	if depth == 0 {
		return ""
	}
	return strings.Repeat("  ", depth-1) + "└ "
}
