package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/status"
	"github.com/kubewait/kubewait/internal/verdict"
)

// explanation says why one target did not pass. Each reporter lays it out in its own way.
type explanation struct {
	// headline states the cause. quoted is the log line or the kubelet message that supports the headline.
	headline, quoted string
	// lines are the path of the change, with each object's problems, logs and events.
	lines []string
	// after holds the closing lines: a hint, a command to run next, and an Argo CD page.
	after []string
}

func explanationOf(o *status.Object, s *status.Status) explanation {
	outcome := s.Result
	blamed := o.Blamed()
	cause := causeOf(blamed)
	if blamed != o {
		cause = blamed.Label + ": " + cause
	}
	switch last := cause[strings.LastIndex(cause, " ")+1:]; {
	case strings.Contains(cause, "("+o.Reason+")") || strings.Contains(cause, " "+o.Reason+": "):
	case len(last) > 2 && last[0] == '(' && unicode.IsUpper(rune(last[1])) && strings.HasSuffix(last, ")"): // a condition's reason
		cause = strings.TrimSuffix(cause, ")") + ", " + o.Reason + ")"
	default:
		cause += " (" + o.Reason + ")"
	}
	a := explanation{headline: fmt.Sprintf("timed out waiting for the condition on %s after %s: %s", o.Resource, o.Elapsed, cause)}
	switch {
	case s.Survey != nil:
		a.headline = o.Label + ": " + cause
	case o.State == status.Failed && o.WantsRollout:
		a.headline = fmt.Sprintf("%s is not live after %s: %s", o.Label, o.Elapsed, cause)
	case o.State == status.Failed:
		a.headline = fmt.Sprintf("%s failed after %s: %s", o.Label, o.Elapsed, cause)
	case outcome == result.Cancelled:
		a.headline = fmt.Sprintf("%s was still pending after %s: %s", o.Label, o.Elapsed, cause)
	}
	probes := slices.DeleteFunc(slices.Clone(blamed.Events), func(e status.Event) bool { return e.Reason != "Unhealthy" })
	if len(probes) > 0 && blamed.FromPods && !blamed.Pods[0].IsFault {
		a.quoted = "> " + lastLine(probes[len(probes)-1].Message)
	} else if line := blamed.LastLogLine(); line != "" {
		a.quoted = "│ " + line
	} else if blamed.FromPods && blamed.Pods[0].Detail != "" {
		a.quoted = "> " + lastLine(blamed.Pods[0].Detail)
	}
	p := path{said: a.headline + a.quoted, blamed: blamed, endedWait: outcome != result.Cancelled}
	p.addUnmet(o)
	a.lines = p.lines(a.headline)
	deepest := o.Cause()
	if hint := cmp.Or(blamed.Hint, deepest.Hint, o.Hint); hint != "" {
		a.after = append(a.after, "hint: "+hint)
	}
	if next := cmp.Or(objectToInspect(o, blamed).Next, deepest.Next, o.Next); next != "" {
		a.after = append(a.after, "next: "+next)
	}
	if page := pageOf(o); page != "" {
		a.after = append(a.after, "page: "+page)
	}
	return a
}

// pageOf returns the Argo CD page of the deepest Application between a target and the cause of its verdict.
func pageOf(o *status.Object) string {
	if len(o.Children) > 0 && o.Children[0].IsCause {
		return cmp.Or(pageOf(&o.Children[0]), o.Page)
	}
	return o.Page
}

// objectToInspect returns the object for the "next:" command. That is normally the blamed object. If the blamed object
// is not a deployer and the change has not reached it, it is the last deployer on the way there.
func objectToInspect(o, blamed *status.Object) *status.Object {
	found := blamed
	for ; blamed.Awaited && blamed.Version == "" && o != blamed; o = &o.Children[0] {
		if o.Version != "" {
			found = o
		}
	}
	return found
}

// causeOf says in a phrase what is wrong with an object itself.
func causeOf(o *status.Object) string {
	switch {
	case o.FromPods && o.Pods[0].Reason == "CrashLoopBackOff" && o.Pods[0].Restarts > 0:
		return fmt.Sprintf("container %q keeps crashing", o.Pods[0].Container)
	case o.FromPods:
		return o.Pods[0].Message
	case o.Reason == "NotFound" && o.Namespace != "":
		return fmt.Sprintf("%s in namespace %s", o.Step.Text, o.Namespace)
	}
	return o.Step.Text
}

func describeChanges(o *status.Object) string { return "changed: " + strings.Join(o.Changes, ", ") }

// detailsOf returns the lines below an object's row: what has changed in the object, its pods' problems, and its
// events. said is the explanation's text so far, which is not repeated.
func detailsOf(o *status.Object, said string) (lines []string) {
	add := func(format string, args ...any) {
		text := fmt.Sprintf(format, args...)
		lines, said = append(lines, text), said+text
	}
	if len(o.Changes) > 0 && !o.Awaited {
		add("%s", describeChanges(o))
	}
	for _, p := range o.Pods {
		where := "pod/" + p.Name
		if p.Alike > 0 {
			where += fmt.Sprintf(" and %d more", p.Alike)
		}
		if p.Earlier {
			where += ", " + verdict.EarlierPod
		}
		add("%s (%s)", p.Message, where)
		if !slices.Contains(p.Logs, lastLine(p.Detail)) && !strings.Contains(said, p.Detail) { // FallbackToLogsOnError copies the log into Detail
			for line := range strings.Lines(p.Detail) {
				add("  > %s", strings.TrimSuffix(line, "\n"))
			}
		}
		if len(p.Logs) != 1 || !strings.Contains(said, "│ "+p.Logs[0]) {
			for _, line := range p.Logs {
				add("  │ %s", line)
			}
		}
	}
	for _, e := range o.Events {
		// The kubelet writes its errors to a pod's status and to an event.
		repeats := func(p status.Pod) bool { return len(p.Detail) > 20 && strings.Contains(e.Message, p.Detail) }
		if !strings.Contains(said, e.Message) && !slices.ContainsFunc(o.Pods, repeats) {
			add("%s", describeEvent(e))
		}
	}
	return lines
}

func describeEvent(e status.Event) string {
	if e.Count > 1 {
		return fmt.Sprintf("event %s ×%d: %s", e.Reason, e.Count, e.Message)
	}
	return fmt.Sprintf("event %s: %s", e.Reason, e.Message)
}

func lastLine(text string) string { return text[strings.LastIndex(text, "\n")+1:] }

// text returns the explanation without its headline.
func (a explanation) text() string {
	var lines []string
	if a.quoted != "" {
		lines = append(lines, "  "+a.quoted, "")
	}
	return strings.Join(slices.Concat(lines, a.lines, a.after), "\n")
}
