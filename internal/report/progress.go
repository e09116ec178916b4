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
	// A Progress gets at most maxAtOnce lines. After maxLines in all, only the heartbeat is left: GitLab cuts a job's
	// log at 4 MiB, and the explanation comes last.
	maxAtOnce = 10
	maxLines  = 1000
	// fleeting is how long such a row must last, and maxRemembered bounds the memory of what has been said.
	fleeting      = 2 * time.Second
	maxRemembered = 20_000
)

// progressLines is the state of progress as plain lines.
type progressLines struct {
	lines     int
	lastAt    time.Duration
	shortfall string
	// said has the meanings that have had their line, and under its own name each target whose last row was met.
	said map[string]bool
	held []heldRow
}

// heldRow is a fleeting one, which is printed only if it lasts.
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
		rows := state.news(p)
		for _, o := range rows[:min(len(rows), maxAtOnce)] {
			say("%s %s", glyph(o.State), describeRow(o))
		}
		if more := len(rows) - maxAtOnce; more > 0 {
			say("and %d more changed; %d of %d are met", more, p.Met, p.Total)
		}
		if p.Shortfall != state.shortfall && p.Shortfall != "" {
			say("… %s", p.Shortfall)
		}
	}
	state.shortfall = p.Shortfall
	if p.Elapsed-state.lastAt >= heartbeat {
		say("still waiting, %s left: %d of %d are met%s", status.Seconds(p.Left), p.Met, p.Total, firstPending(p))
	}
}

// news returns the rows that say something which has not been said of their target. A controller that retries, and a
// container that crashes, go through the same states again and again.
func (state *progressLines) news(p result.Progress) (rows []result.Row) {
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

// describeRow names the stage at which an object holds the change up.
func describeRow(row result.Row) string {
	if row.Stage == "" || row.State == result.RowMet {
		return row.Label + ": " + row.Text
	}
	return fmt.Sprintf("%s (%s): %s", row.Label, row.Stage, row.Text)
}

// firstPending describes what holds up the first target that is not met.
func firstPending(p result.Progress) string {
	if p.HeldBy.Label != "" {
		row := p.HeldBy // the rest of it has had its line
		if row.Text, _, _ = strings.Cut(row.Text, "; "); len(row.Text) > 2*verdict.LongClause {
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
