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
	// With more than fewObjects objects, the table leaves out the objects that are met.
	fewObjects      = 10
	maxTableRows    = 50
	maxTimelines    = 15
	longestCell     = 300
	longestEvidence = 12_000
	// A wait that is over sooner than quickWait has no timeline.
	quickWait = 3 * time.Second
	// longestComment is within the 65,536 characters that a comment on GitHub may have.
	longestComment = 65_000
)

// summary is the step summary, in GitHub's Markdown.
func summary(s *status.Status) string { return summaryWith(s, status.MaxExplained) }

// pullRequestComment returns the summary, shortened if necessary to fit in a comment on a pull request.
func pullRequestComment(s *status.Status) string {
	text := summary(s)
	if len(text) > longestComment {
		text = summaryWith(s, 1)
	}
	if len(text) > longestComment {
		text = text[:strings.LastIndex(text[:longestComment], "\n")+1]
	}
	return text
}

func summaryWith(s *status.Status, maxExplained int) string {
	var out strings.Builder
	icon := map[result.Outcome]string{result.Met: "✅", result.Timeout: "⏱️", result.Cancelled: "⏹️"}[s.Result]
	all := s.Explained()
	if s.Survey != nil {
		fmt.Fprintf(&out, "\n## 📋 kubewait %s\n\n", markdown(surveyHeadline(s)))
	} else {
		fmt.Fprintf(&out, "\n## %s kubewait: %s after %s\n\n", cmp.Or(icon, "❌"), s.Result, s.Elapsed)
	}
	if s.Survey == nil && (len(all) == 0 || s.Shortfall != "") {
		fmt.Fprintf(&out, "**%s**: %s\n\n", markdown(s.Reason), markdown(s.Message))
	}
	for i, o := range all[:min(len(all), maxExplained)] {
		a, details := explanationOf(o, s), "<details>"
		if a.text() == "" {
			fmt.Fprintf(&out, "<b>%s</b>\n\n", markdown(a.headline))
			continue
		}
		if i == 0 {
			details = "<details open>"
		}
		fmt.Fprintf(&out, "%s<summary><b>%s</b></summary>\n\n<pre>\n%s\n</pre>\n\n</details>\n\n",
			details, markdown(a.headline), markdown(cutMiddle(a.text(), longestEvidence)))
	}
	if paths := pathsOfPass(s); paths != "" {
		fmt.Fprintf(&out, "<pre>\n%s</pre>\n\n", markdown(cutMiddle(paths, longestEvidence)))
	}
	unmet, met := slices.Concat(s.In(status.Failed), s.In(status.Pending)), s.Matched()
	objects := slices.Concat(unmet, met)
	if len(objects) <= fewObjects {
		table(&out, objects)
	} else {
		table(&out, unmet)
		fmt.Fprintf(&out, "Done: %d of %d objects.\n\n", len(met), len(objects))
	}
	if time.Duration(s.Elapsed) >= quickWait {
		timeline(&out, objects)
	}
	for _, w := range s.Warnings[:min(len(s.Warnings), maxAnnotations)] {
		fmt.Fprintf(&out, "> ⚠️ %s\n\n", markdown(w))
	}
	return out.String()
}

// cutMiddle drops the middle of a long text, since the start has the cause and the end has the last log lines.
func cutMiddle(text string, n int) string {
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
	out.WriteString("| | Object | Namespace | Time | Serving | Last seen |\n|---|---|---|--:|---|---|\n")
	room := maxTableRows
	for i, o := range objects {
		if room <= 0 {
			fmt.Fprintf(out, "| | and %d more | | | | |\n", len(objects)-i)
			break
		}
		tableRows(out, o, "", &room)
	}
	out.WriteString("\n")
}

// tableRows writes an object's row, and below it the rows of the children that are not met or that have changed.
func tableRows(out *strings.Builder, o *status.Object, indent string, room *int) {
	seen := []string{o.Message}
	if len(o.Pods) > 0 {
		seen = append(seen, o.Pods[0].Message)
	}
	if len(o.Changes) > 0 && !o.Awaited {
		seen = append(seen, describeChanges(o))
	}
	if o.Note != "" {
		seen = append(seen, o.Note)
	}
	cell := func(text string) string { return markdown(cut(text, longestCell)) }
	label := cell(o.Label)
	if o.Page != "" {
		label = `<a href="` + markdown(o.Page) + `">` + label + "</a>"
	}
	fmt.Fprintf(out, "| %s | %s%s | %s | %s | %s | %s |\n", stateIcon(o), indent, label, cell(o.Namespace), o.Elapsed, cell(describeServing(o)), cell(strings.Join(seen, "; ")))
	*room--
	for i := range o.Children {
		if child := &o.Children[i]; *room > 0 && (child.State != status.Met || len(child.Changes) > 0) {
			tableRows(out, child, "&emsp;"+cmp.Or(indent, "└ "), room)
		}
	}
}

func timeline(out *strings.Builder, objects []*status.Object) {
	if len(objects) == 0 {
		return
	}
	objects = slices.Clone(objects)
	for _, o := range objects {
		for child := range o.All {
			if child != o && !child.OnlyExplains && (child.ArrivedAfter > 0 || child.Elapsed >= status.Seconds(time.Second)) {
				objects = append(objects, child)
			}
		}
	}
	slowest := slices.SortedStableFunc(slices.Values(objects), func(a, b *status.Object) int { return cmp.Compare(b.Elapsed, a.Elapsed) })
	title, axis := "Who was ready when", "%M:%S"
	if len(slowest) > maxTimelines {
		slowest, title = slowest[:maxTimelines], fmt.Sprintf("The slowest %d of %d", maxTimelines, len(slowest))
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
		if o.ArrivedAfter > 0 {
			arrived := start.Add(time.Duration(o.ArrivedAfter)).Format(layout)
			fmt.Fprintf(out, "  📦 %s arrived %s :milestone, %s, %[3]s\n", plainWord(cut(o.Label, 80)), o.ArrivedAfter, arrived)
		}
		// The icon also keeps a name from being read as a keyword.
		fmt.Fprintf(out, "  %s %s %s :%s, %s, %s\n", stateIcon(o), plainWord(cut(o.Label, 80)), o.Elapsed, style, start.Format(layout), end.Format(layout))
	}
	out.WriteString("```\n\n")
}
