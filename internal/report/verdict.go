package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/status"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Verdict writes how the wait ended, and then what is being served. detail is the result's message with its line breaks
// intact, since the message for an invalid input may point at a column.
func (l *Log) Verdict(s *status.Status, detail string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if s.Survey != nil && s.Result != result.Error {
		l.survey(s)
		return
	}
	l.remarks(s)
	running := servingSummary(s)
	switch s.Result {
	case result.Met:
		if !l.quiet {
			first, _, _ := strings.Cut(s.Message, "; ")
			text := strings.TrimSuffix(fmt.Sprintf("%s after %s%s; live: %s", first, s.Elapsed, s.Message[len(first):], running), "; live: ")
			if n := len(s.Unchecked); n > 0 {
				text += "; " + verdict.Count(n, "thing") + " not checked"
			}
			l.platform.annotate(notice, "kubewait", l.clean.Line(text))
			l.line(green, "✓ %s", text)
		}
		return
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
		l.explanations(s)
	}
	if running != "" {
		l.line(faint, "still serving: %s", running)
	}
}

// remarks logs the changes and notes of objects that passed, the objects that were left out, and the paths of a pass.
func (l *Log) remarks(s *status.Status) {
	if l.quiet {
		return
	}
	var remarks []string
	paths := pathsOfPass(s)
	for o := range s.All {
		if o.State != status.Met || o.OnlyExplains || o.Awaited {
			continue
		}
		if len(o.Changes) > 0 && s.Result == result.Met && !strings.Contains(paths, describeChanges(o)) {
			remarks = append(remarks, fmt.Sprintf("%s %s", o.Label, describeChanges(o)))
		}
		if o.Note != "" {
			remarks = append(remarks, fmt.Sprintf("note: %s passes: %s", o.Label, o.Note))
		}
	}
	for _, o := range s.LeftOut {
		remarks = append(remarks, fmt.Sprintf("note: %s is left out: %s", o.Label, o.Message))
	}
	const maxRemarks = 20
	for _, remark := range remarks[:min(len(remarks), maxRemarks)] {
		l.line(faint, "%s", remark)
	}
	if len(remarks) > maxRemarks {
		l.line(faint, "and %d more; see the status JSON", len(remarks)-maxRemarks)
	}
	for line := range strings.Lines(paths) {
		l.line(plain, "  %s", strings.TrimSuffix(line, "\n"))
	}
}

// pathsOfPass returns the paths of the first few targets, one row on each line. It is empty unless the wait passed.
func pathsOfPass(s *status.Status) (text string) {
	const maxPaths = 3
	if s.Result != result.Met {
		return ""
	}
	var targets, addresses []*status.Object
	for _, o := range s.Matched() {
		if o.Kind == kinds.URL.Kind && o.APIVersion == "" {
			addresses = append(addresses, o)
		} else {
			targets = append(targets, o)
		}
	}
	targets = targets[:min(len(targets), maxPaths)]
	for i, o := range targets {
		var after []*status.Object
		if i == len(targets)-1 {
			after = addresses[:min(len(addresses), maxChildren)]
		}
		for _, line := range pathOfPass(o, after) {
			text += line + "\n"
		}
		if o.Page != "" {
			text += "page: " + o.Page + "\n"
		}
	}
	return text
}

func (l *Log) explain(s *status.Status) {
	all := s.Explained()
	// Annotations go first. GitHub allows a step ten error annotations, and a problem matcher that fires on a pod's log
	// could use them up.
	for _, o := range all[:min(len(all), status.MaxExplained)] {
		a := explanationOf(o, s)
		l.platform.annotate(failure, o.Label+": "+o.Reason, a.headline+"\n"+a.text())
	}
	if len(all) == 0 {
		l.platform.annotate(failure, "kubewait: "+s.Reason, s.Message)
		l.line(red, "✗ %s", s.Message)
	}
	l.explanations(s)
	if len(all) > 0 && s.Shortfall != "" {
		l.line(red, "✗ %s", s.Shortfall)
	}
}

// explanations explains up to MaxExplained of the targets that the result is about, and lists the rest briefly.
func (l *Log) explanations(s *status.Status) {
	all := s.Explained()
	explained := min(len(all), status.MaxExplained)
	for i, o := range all[:explained] {
		l.explanation(explanationOf(o, s), o.Label, i == 0)
	}
	if s.Result == result.Failed {
		all = append(all, s.In(status.Pending)...)
	}
	l.list(all[explained:])
}

// explanation writes one explanation. Its details are collapsed unless isCause marks it as the result's cause.
func (l *Log) explanation(a explanation, label string, isCause bool) {
	l.line(red, "✗ %s", a.headline)
	if a.quoted != "" {
		l.wholeLine(plain, "    "+a.quoted)
	}
	if len(a.lines) > 0 {
		l.line(plain, "")
		end := l.platform.fold("details of "+label, isCause)
		for _, line := range a.lines {
			if strings.HasPrefix(strings.TrimSpace(line), "│") {
				l.wholeLine(plain, "  "+line)
			} else {
				l.line(plain, "  %s", line)
			}
		}
		end()
	}
	for _, line := range a.after {
		if strings.HasPrefix(line, "next: ") || strings.HasPrefix(line, "page: ") {
			l.wholeLine(faint, "  "+line)
		} else {
			l.line(faint, "  %s", line)
		}
	}
}

// list gives a line to each of the other objects that are not met.
func (l *Log) list(objects []*status.Object) {
	for _, o := range objects[:min(len(objects), maxAtOnce)] {
		l.line(plain, "… %s: %s", o.Cause().Label, o.Cause().Step.Text)
	}
	if len(objects) > maxAtOnce {
		l.line(plain, "… and %d more; see the status JSON", len(objects)-maxAtOnce)
	}
}
