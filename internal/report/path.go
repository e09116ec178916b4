package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/kubewait/kubewait/internal/status"
	"github.com/kubewait/kubewait/internal/verdict"
)

const (
	// maxChildren is how many children of one object are shown in a path. The rest are only counted.
	maxChildren = 5
	// widestColumn is the most that a label, or the text before a time, is padded to.
	widestColumn = 48
)

// path shows how a change travels from its source to the pods, with a row for each object.
type path struct {
	rows []pathRow
	// said is all the text so far, so that no error is given twice.
	said string
	// blamed is marked as failed if endedWait is true, which it is unless the wait was cancelled.
	blamed    *status.Object
	endedWait bool
}

type pathRow struct {
	status.Step
	details []string
}

func (p *path) has(label string) bool {
	return slices.ContainsFunc(p.rows, func(row pathRow) bool { return row.Label == label })
}

// add appends a row for the object, after rows for its upstream objects and for its source.
func (p *path) add(o *status.Object) *pathRow {
	for i := range o.Children {
		switch child := &o.Children[i]; {
		case !child.Upstream || p.has(child.Label):
		case child.State == status.Met:
			p.add(child)
		default:
			p.addUnmet(child)
		}
	}
	if o.Source != nil && !p.has(o.Source.Label) {
		p.rows = append(p.rows, pathRow{Step: *o.Source})
	}
	row := pathRow{Step: o.Step}
	if row.Text = p.withoutRepeats(row.Text); o == p.blamed && p.endedWait {
		row.State = status.Failed
	}
	p.rows = append(p.rows, row)
	return &p.rows[len(p.rows)-1]
}

// withoutRepeats shortens or drops each long clause of text that the path has already shown.
func (p *path) withoutRepeats(text string) string {
	var kept []string
	for _, clause := range splitOutsideBrackets(text, "; ") {
		if len(clause) > verdict.ErrorSuffixLength && verdict.Repeats(p.said, clause) {
			parts := splitOutsideBrackets(clause, ": ")
			if clause = parts[0]; len(parts) == 1 && len(kept) > 0 {
				continue
			}
		}
		kept = append(kept, clause)
	}
	p.said += text
	return strings.Join(kept, "; ")
}

func splitOutsideBrackets(text, separator string) (parts []string) {
	for part := range strings.SplitSeq(text, separator) {
		if last := len(parts) - 1; last >= 0 && strings.Count(parts[last], "(") > strings.Count(parts[last], ")") {
			parts[last] += separator + part
		} else {
			parts = append(parts, part)
		}
	}
	return parts
}

// addUnmet adds an object and its unmet children, with the cause first. The other children are only counted.
func (p *path) addUnmet(o *status.Object) {
	row := p.add(o)
	if row.details = detailsOf(o, p.said); o.OnlyExplains && !o.IsCause {
		row.Text += " (not waited for)"
	}
	var unmet []*status.Object
	met := 0
	for i := range o.Children {
		switch child := &o.Children[i]; {
		case child.Upstream:
		case child.State != status.Met:
			unmet = append(unmet, child)
		case child.Step.State == status.Met && !child.OnlyExplains && !o.Awaited && o.Step.State == status.Met:
			met++
		}
	}
	if met > 0 {
		row.details = append(row.details, fmt.Sprintf("ready: %d of the %d objects that it manages", met, met+len(unmet)))
	}
	if more := len(unmet) - maxChildren; more > 0 {
		row.details = append(row.details, fmt.Sprintf("and %d more not ready; see the status JSON", more))
	}
	slices.SortStableFunc(unmet, func(a, b *status.Object) int { return cmp.Compare(b.Priority, a.Priority) })
	for _, child := range unmet[:min(len(unmet), maxChildren)] {
		p.addUnmet(child)
	}
}

// addMet adds an object that has passed, and up to maxChildren of its children. It prefers children that have changed,
// and then children that took longest.
func (p *path) addMet(o *status.Object) {
	row := p.add(o)
	if len(o.Changes) > 0 {
		row.details = []string{describeChanges(o)}
	}
	var shown []*status.Object
	for i := range o.Children {
		if child := &o.Children[i]; !child.OnlyExplains && !child.Upstream && child.State == status.Met {
			shown = append(shown, child)
		}
	}
	slices.SortStableFunc(shown, func(a, b *status.Object) int {
		return cmp.Or(cmp.Compare(min(1, len(b.Changes)), min(1, len(a.Changes))), cmp.Compare(b.Elapsed, a.Elapsed))
	})
	if more := len(shown) - maxChildren; more > 0 {
		row.details = append(row.details, fmt.Sprintf("and %d more done", more))
	}
	for _, child := range shown[:min(len(shown), maxChildren)] {
		p.addMet(child)
	}
}

// lines lays the rows out in columns. A lone row that only repeats the headline is left out.
func (p *path) lines(headline string) (lines []string) {
	if len(p.rows) == 1 && len(p.rows[0].details) == 0 && strings.Contains(headline, p.rows[0].Text) {
		return nil
	}
	labelWidth, textWidth := 0, 0
	for _, row := range p.rows {
		if labelWidth = max(labelWidth, utf8.RuneCountInString(row.Label)); row.State == status.Met {
			textWidth = max(textWidth, utf8.RuneCountInString(row.Text))
		}
	}
	for _, row := range p.rows {
		mark := map[string]string{status.Met: "✓", status.Failed: "✗"}[row.State]
		text := row.Text
		if row.State == status.Met && time.Duration(row.After) >= time.Second/2 { // a faster step was already done when the wait began
			text = fmt.Sprintf("%-*s %6s", min(textWidth, widestColumn), text, row.After)
		}
		lines = append(lines, fmt.Sprintf("%s %-*s  %s", cmp.Or(mark, "…"), min(labelWidth, widestColumn), row.Label, text))
		for _, line := range row.details {
			lines = append(lines, "    "+line)
		}
	}
	return lines
}

// pathOfPass is the short form of the path, for a target that has passed through other objects. It ends with the
// addresses that have answered.
func pathOfPass(o *status.Object, addresses []*status.Object) []string {
	const maxLines = 20
	var p path
	p.addMet(o)
	for _, address := range addresses {
		p.add(address)
	}
	if len(p.rows) == 1 {
		return nil
	}
	lines := p.lines("")
	last := len(lines) - len(addresses)
	return slices.Delete(lines, min(last, maxLines), last)
}
