package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/status"
)

// account is the explanation of one object, which every reporter lays out in its own way.
type account struct {
	headline string
	// lines are the cause, with each container's log under it, and then the events.
	lines []accountLine
	// after is what to do next.
	after []string
}

type accountLine struct {
	text string
	// evidence lines are logs and events, which may be folded away.
	evidence bool
}

// culprits are the objects that a result is about: the failed ones, or all that are not met.
func culprits(s *status.Status) []*status.Object {
	switch s.Result {
	case result.Failed:
		return s.In(status.Failed)
	case result.Timeout:
		return append(s.In(status.Failed), s.In(status.Pending)...)
	default:
		return nil
	}
}

func accountOf(o *status.Object) account {
	a := account{headline: fmt.Sprintf("timed out waiting for the condition on %s after %s: %s", o.Resource, o.Elapsed, o.Reason)}
	if o.State == status.Failed {
		a.headline = fmt.Sprintf("%s failed after %s: %s", o.Label, o.Elapsed, o.Reason)
	}
	add := func(evidence bool, format string, args ...any) {
		a.lines = append(a.lines, accountLine{fmt.Sprintf(format, args...), evidence})
	}
	if o.Reason == "NotFound" && o.Namespace != "" {
		add(false, "%s (namespace %s)", o.Message, o.Namespace)
	} else {
		add(false, "%s", o.Message)
	}
	for _, p := range o.Pods {
		where := "pod/" + p.Name
		if p.Alike > 0 {
			where += fmt.Sprintf(" and %d more like it", p.Alike)
		}
		add(false, "%s (%s)", p.Message, where)
		if !slices.Contains(p.Logs, lastLine(p.Detail)) { // FallbackToLogsOnError makes it a copy of the log
			for line := range strings.Lines(p.Detail) {
				add(false, "  > %s", strings.TrimSuffix(line, "\n"))
			}
		}
		for _, line := range p.Logs {
			add(true, "  │ %s", line)
		}
	}
	for _, e := range o.Events {
		if slices.ContainsFunc(a.lines, func(l accountLine) bool { return repeats(e.Message, l.text) }) {
			continue
		}
		times := ""
		if e.Count > 1 {
			times = fmt.Sprintf(" ×%d", e.Count)
		}
		add(true, "event %s%s: %s", e.Reason, times, e.Message)
	}
	if o.Hint != "" {
		a.after = append(a.after, "hint: "+o.Hint)
	}
	if o.Next != "" {
		a.after = append(a.after, "next: "+o.Next)
	}
	return a
}

// repeats reports whether an event only says again what a line has: the kubelet writes its errors to both.
func repeats(event, line string) bool {
	detail, isDetail := strings.CutPrefix(line, "  > ")
	return strings.Contains(line, event) || isDetail && len(detail) > 20 && strings.Contains(event, detail)
}

func lastLine(text string) string { return text[strings.LastIndex(text, "\n")+1:] }

// text is the account without its headline.
func (a account) text() string {
	var lines []string
	for _, l := range a.lines {
		lines = append(lines, l.text)
	}
	return strings.Join(append(lines, a.after...), "\n")
}

// Verdict writes how the wait ended. detail is the message of an invalid input with its line breaks, which may point
// at a column.
func (l *Log) Verdict(s *status.Status, detail string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.remarks(s)
	switch s.Result {
	case result.Met:
		if !l.quiet {
			l.platform.annotate(notice, "kubewait", headline(s))
			l.line(green, "✓ %s", headline(s))
		}
	case result.Failed, result.Timeout:
		l.explain(s)
	default:
		text := l.clean.Lines(cmp.Or(detail, s.Message))
		l.platform.annotate(failure, "kubewait: "+string(s.Result), text)
		lines := strings.Split(text, "\n")
		l.line(red, "✗ %s: %s", s.Result, lines[0])
		for _, line := range lines[1:] {
			l.line(plain, "  %s", line)
		}
		if s.Result == result.Cancelled {
			l.list(s.In(status.Pending))
		}
	}
}

func headline(s *status.Status) string { return fmt.Sprintf("%s after %s", s.Message, s.Elapsed) }

// remarks tells of passes that came with a note, and of what was left out.
func (l *Log) remarks(s *status.Status) {
	if l.quiet {
		return
	}
	var remarks []string
	for _, o := range s.Matched() {
		if l.announce(o.Label, o.Namespace, o.Elapsed, o.Message); o.Note != "" {
			remarks = append(remarks, fmt.Sprintf("note: %s passes: %s", o.Label, o.Note))
		}
	}
	for _, o := range s.LeftOut {
		remarks = append(remarks, fmt.Sprintf("note: %s is left out: %s", o.Label, o.Message))
	}
	const most = 20
	for _, remark := range remarks[:min(len(remarks), most)] {
		l.line(faint, "%s", remark)
	}
	if len(remarks) > most {
		l.line(faint, "and %d more notes, which the status JSON has", len(remarks)-most)
	}
}

func (l *Log) explain(s *status.Status) {
	all := culprits(s)
	shown := all[:min(len(all), status.MostExplained)]
	// Annotations go first: a problem matcher that fires on a pod's log would use up the step's ten.
	for _, o := range shown {
		a := accountOf(o)
		l.platform.annotate(failure, o.Label+": "+o.Reason, a.headline+"\n"+a.text())
	}
	if len(shown) == 0 {
		l.platform.annotate(failure, "kubewait: "+s.Reason, s.Message)
		l.line(red, "✗ %s", s.Message)
	}
	for _, o := range shown {
		l.account(accountOf(o), o.Label)
	}
	if s.Result == result.Failed {
		all = append(all, s.In(status.Pending)...)
	}
	l.list(all[len(shown):])
	if len(shown) > 0 && s.Shortfall != "" {
		l.line(red, "✗ %s", s.Shortfall)
	}
}

func (l *Log) account(a account, label string) {
	l.line(red, "✗ %s", a.headline)
	var end func()
	for _, line := range a.lines {
		switch {
		case line.evidence && end == nil:
			end = l.platform.fold("logs and events of " + label)
		case !line.evidence && end != nil:
			end()
			end = nil
		}
		l.line(plain, "  %s", line.text)
	}
	if end != nil {
		end()
	}
	for _, line := range a.after {
		l.line(faint, "  %s", line)
	}
}

// list gives a line to each of the other objects that are not met.
func (l *Log) list(objects []*status.Object) {
	for _, o := range objects[:min(len(objects), mostAtOnce)] {
		l.line(plain, "… %s: %s", o.Label, o.Message)
	}
	if len(objects) > mostAtOnce {
		l.line(plain, "… and %d more, which the status JSON has", len(objects)-mostAtOnce)
	}
}
