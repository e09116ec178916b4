package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/status"
)

// These keep a summary readable, and far below the 1 MiB past which GitHub drops it whole.
const (
	mostTableRows   = 50
	mostTimelines   = 15
	longestCell     = 300
	longestEvidence = 12_000
)

// summary is the step summary, in GitHub's Markdown.
func summary(s *status.Status) string {
	var out strings.Builder
	icon := map[result.Outcome]string{result.Met: "✅", result.Timeout: "⏱️", result.Cancelled: "⏹️"}[s.Result]
	fmt.Fprintf(&out, "\n## %s kubewait: %s after %s\n\n", cmp.Or(icon, "❌"), s.Result, s.Elapsed)
	fmt.Fprintf(&out, "**%s**: %s\n\n", markdown(s.Reason), markdown(s.Message))
	// What is wrong comes first, and then what took longest.
	met := s.Matched()
	if len(s.Objects) > mostTableRows {
		slices.SortStableFunc(met, func(a, b *status.Object) int { return cmp.Compare(b.Elapsed, a.Elapsed) })
	}
	objects := slices.Concat(s.In(status.Failed), s.In(status.Pending), met)
	table(&out, objects)
	all := culprits(s)
	for _, o := range all[:min(len(all), status.MostExplained)] {
		a := accountOf(o)
		fmt.Fprintf(&out, "<details><summary>Logs and events of <b>%s</b>: %s</summary>\n\n<pre>\n%s\n</pre>\n\n</details>\n\n",
			markdown(o.Label), markdown(o.Reason), markdown(ends(a.text(), longestEvidence)))
	}
	timeline(&out, objects)
	for _, w := range s.Warnings[:min(len(s.Warnings), mostAnnotations)] {
		fmt.Fprintf(&out, "> ⚠️ %s\n\n", markdown(w))
	}
	return out.String()
}

// ends drops the middle of a long text: its start has the cause, and its end the last lines of log.
func ends(text string, n int) string {
	if len(text) <= n {
		return text
	}
	return cut(text, n/4) + "\n" + strings.ToValidUTF8(text[len(text)-n*3/4:], "")
}

func stateIcon(o *status.Object) string {
	return map[string]string{status.Met: "✅", status.Pending: "⏳", status.Failed: "❌"}[o.State]
}

func table(out *strings.Builder, objects []*status.Object) {
	if len(objects) == 0 {
		return
	}
	out.WriteString("| | Object | Namespace | Time | Last seen |\n|---|---|---|--:|---|\n")
	for _, o := range objects[:min(len(objects), mostTableRows)] {
		seen := o.Message
		if len(o.Pods) > 0 {
			seen += "; " + o.Pods[0].Message
		}
		if o.Note != "" {
			seen += "; " + o.Note
		}
		fmt.Fprintf(out, "| %s | %s | %s | %s | %s |\n",
			stateIcon(o), markdown(cut(o.Label, longestCell)), markdown(cut(o.Namespace, longestCell)), o.Elapsed, markdown(cut(seen, longestCell)))
	}
	if more := len(objects) - mostTableRows; more > 0 {
		fmt.Fprintf(out, "| | and %d more | | | |\n", more)
	}
	out.WriteString("\n")
}

func timeline(out *strings.Builder, objects []*status.Object) {
	if len(objects) == 0 {
		return
	}
	slowest := slices.SortedStableFunc(slices.Values(objects), func(a, b *status.Object) int { return cmp.Compare(b.Elapsed, a.Elapsed) })
	title, axis := "Who was ready when", "%M:%S"
	if len(slowest) > mostTimelines {
		slowest, title = slowest[:mostTimelines], fmt.Sprintf("The slowest %d of %d", mostTimelines, len(slowest))
	}
	longest := time.Duration(slowest[0].Elapsed)
	if longest >= time.Hour {
		axis = "%H:%M"
	}
	fmt.Fprintf(out, "```mermaid\ngantt\n  title %s\n  dateFormat YYYY-MM-DD HH.mm.ss.SSS\n  axisFormat %s\n  todayMarker off\n", title, axis)
	if longest < 10*time.Second {
		out.WriteString("  tickInterval 1second\n")
	}
	const layout = "2006-01-02 15.04.05.000"
	start := time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)
	for _, o := range slices.Backward(slowest) {
		style := map[string]string{status.Met: "done", status.Pending: "active", status.Failed: "crit"}[o.State]
		end := start.Add(max(time.Duration(o.Elapsed), longest/200, time.Millisecond))
		// The icon also keeps a name from being read as a keyword.
		fmt.Fprintf(out, "  %s %s %s :%s, %s, %s\n", stateIcon(o), plainWord(cut(o.Label, 80)), o.Elapsed, style, start.Format(layout), end.Format(layout))
	}
	out.WriteString("```\n\n")
}
