package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/status"
)

// maxChildren is how many children of one object an account describes. The others are counted.
const maxChildren = 5

// account is the explanation of one target, which every reporter lays out in its own way.
type account struct {
	headline string
	// lines are the object's state, its pods' problems with their logs, its events, and then the same for its children.
	lines []accountLine
	// after is what to do next.
	after []string
}

type accountLine struct {
	text string
	// evidence lines are logs and events, which may be folded away.
	evidence bool
}

func accountOf(o *status.Object, outcome result.Outcome) account {
	a := account{headline: fmt.Sprintf("timed out waiting for the condition on %s after %s: %s", o.Resource, o.Elapsed, o.Reason)}
	switch {
	case o.State == status.Failed:
		a.headline = fmt.Sprintf("%s failed after %s: %s", o.Label, o.Elapsed, o.Reason)
	case outcome == result.Cancelled:
		a.headline = fmt.Sprintf("%s was still pending after %s: %s", o.Label, o.Elapsed, o.Reason)
	}
	a.add("", false, "%s", stateOf(o))
	a.addDetails(o, "")
	cause := o.Cause()
	if hint := cmp.Or(cause.Hint, o.Hint); hint != "" {
		a.after = append(a.after, "hint: "+hint)
	}
	if next := cmp.Or(cause.Next, o.Next); next != "" {
		a.after = append(a.after, "next: "+next)
	}
	return a
}

func stateOf(o *status.Object) string {
	if o.Reason == "NotFound" && o.Namespace != "" && o.Cause() == o {
		return fmt.Sprintf("%s (namespace %s)", o.Message, o.Namespace)
	}
	return o.Message
}

func (a *account) add(indent string, evidence bool, format string, args ...any) {
	a.lines = append(a.lines, accountLine{indent + fmt.Sprintf(format, args...), evidence})
}

func (a *account) addDetails(o *status.Object, indent string) {
	first := len(a.lines) - 1
	if o.ArrivedAfter > 0 {
		a.add(indent, false, "%s arrived after %s", o.Arrived, o.ArrivedAfter)
	}
	if len(o.Changes) > 0 {
		a.add(indent, false, "%s", describeChanges(o))
	}
	for _, p := range o.Pods {
		a.addPod(p, indent)
	}
	for _, e := range o.Events {
		if slices.ContainsFunc(a.lines[first:], func(l accountLine) bool { return repeats(e.Message, strings.TrimPrefix(l.text, indent)) }) {
			continue
		}
		times := ""
		if e.Count > 1 {
			times = fmt.Sprintf(" ×%d", e.Count)
		}
		a.add(indent, true, "event %s%s: %s", e.Reason, times, e.Message)
	}
	a.addChildren(o, indent)
}

func describeChanges(o *status.Object) string {
	return fmt.Sprintf("changed since revision %s: %s", o.ChangedSince, strings.Join(o.Changes, ", "))
}

func (a *account) addPod(p status.Pod, indent string) {
	where := "pod/" + p.Name
	if p.Alike > 0 {
		where += fmt.Sprintf(" and %d more like it", p.Alike)
	}
	a.add(indent, false, "%s (%s)", p.Message, where)
	if !slices.Contains(p.Logs, lastLine(p.Detail)) { // FallbackToLogsOnError makes it a copy of the log
		for line := range strings.Lines(p.Detail) {
			a.add(indent, false, "  > %s", strings.TrimSuffix(line, "\n"))
		}
	}
	for _, line := range p.Logs {
		a.add(indent, true, "  │ %s", line)
	}
}

// addChildren describes the children that are not met, the cause first. The parent's own message counts those that are.
func (a *account) addChildren(o *status.Object, indent string) {
	var unmet []*status.Object
	for i := range o.Children {
		if o.Children[i].State != status.Met {
			unmet = append(unmet, &o.Children[i])
		}
	}
	slices.SortStableFunc(unmet, func(a, b *status.Object) int { return cmp.Compare(b.Priority, a.Priority) })
	for _, child := range unmet[:min(len(unmet), maxChildren)] {
		label := child.Label
		if child.OnlyExplains && !child.IsCause && !o.OnlyExplains {
			label += " (not waited for)"
		}
		a.add(indent, false, "└ %s: %s", label, stateOf(child))
		a.addDetails(child, indent+"  ")
	}
	if more := len(unmet) - maxChildren; more > 0 {
		a.add(indent, false, "└ and %d more that are not ready, which the status JSON has", more)
	}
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
