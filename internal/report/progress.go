package report

import (
	"fmt"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/status"
)

const (
	heartbeat = 30 * time.Second
	// A Progress gets at most maxAtOnce lines. After maxLines in all, only the heartbeat is left: GitLab cuts a job's
	// log at 4 MiB, and the explanation comes last.
	maxAtOnce = 10
	maxLines  = 1000
)

// progressLines is the state of progress as plain lines.
type progressLines struct {
	lines     int
	lastAt    time.Duration
	shortfall string
	// announced are the objects that have had their notice.
	announced map[string]bool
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
		for _, o := range p.Changed[:min(len(p.Changed), maxAtOnce)] {
			say("%s%s %s: %s", branch(o.Depth), glyph(o.State), o.Label, o.Text)
			if o.State == result.RowMet && o.Depth == 0 {
				l.announce(o.Label, o.Namespace, status.Seconds(o.Elapsed), o.Text)
			}
		}
		if more := len(p.Changed) - maxAtOnce; more > 0 {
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

// announce raises a notice for an object that has become ready, once.
func (l *Log) announce(label, namespace string, after status.Seconds, message string) {
	if key := namespace + "/" + label; !l.progress.announced[key] && len(l.progress.announced) < maxAnnotations {
		l.progress.announced[key] = true
		l.platform.annotate(progressNotice, l.clean.Line(label), l.clean.Line(fmt.Sprintf("%s met its conditions after %s: %s", label, after, message)))
	}
}

func firstPending(p result.Progress) string {
	for _, o := range p.Rows {
		if o.State != result.RowMet {
			return fmt.Sprintf("; %s: %s", o.Label, o.Text)
		}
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
