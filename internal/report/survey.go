package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kubewait/kubewait/internal/status"
	"github.com/kubewait/kubewait/internal/verdict"
)

// survey writes the report of report-only: a line for each object, then each object's events and logs. The headline is
// repeated at the end of the log, where a person looks first.
func (l *Log) survey(s *status.Status) {
	const maxRows, maxBytes = 200, 3 << 20
	sections := s.Survey.Sections
	headline := surveyHeadline(s)
	l.line(plain, "%s", headline)
	width, hasNamespaces := 0, false
	for _, section := range sections {
		hasNamespaces = hasNamespaces || section.Namespace != sections[0].Namespace && section.Namespace != ""
		width = max(width, utf8.RuneCountInString(section.Label))
	}
	title := func(section status.Section) string {
		if hasNamespaces && section.Namespace != "" {
			return section.Label + " in " + section.Namespace
		}
		return section.Label
	}
	for _, section := range sections[:min(len(sections), maxRows)] {
		l.line(plain, "  %s %-*s  %s", markOf(section), min(width, widestColumn), title(section), section.Message)
	}
	if more := len(sections) - maxRows; more > 0 {
		l.line(plain, "  and %d more; see the status JSON", more)
	}
	for i, section := range sections {
		if l.podLines.total > maxBytes {
			l.line(plain, "the report has reached its limit of %d MiB, and leaves out %s", maxBytes>>20, verdict.Count(len(sections)-i, "object"))
			break
		}
		if len(section.Events)+len(section.Pods) > 0 {
			l.section(section, markOf(section)+" "+title(section))
		}
	}
	l.platform.annotate(notice, "kubewait", l.clean.Line(headline))
	l.line(plain, "")
	l.line(plain, "%s", headline)
}

func isUnmet(section status.Section) bool {
	return section.State == status.Failed || section.State == status.Pending
}

func markOf(section status.Section) string {
	return cmp.Or(map[string]string{status.Met: "✓", status.Failed: "✗", status.Pending: "…"}[section.State], "-")
}

// surveyHeadline counts the objects that are not ready, and names the first of them.
func surveyHeadline(s *status.Status) string {
	const maxNamed = 5
	var unmet []string
	judged := 0
	for _, section := range s.Survey.Sections {
		if section.State != "" {
			judged++
		}
		if isUnmet(section) {
			unmet = append(unmet, section.Label)
		}
	}
	count, objects := len(unmet), verdict.Count(judged, "object")
	if count > maxNamed {
		unmet = append(unmet[:maxNamed], "and more")
	}
	unwell := slices.IndexFunc(s.Survey.Sections, func(section status.Section) bool { return section.HasUnreadyPod })
	switch {
	case judged == 0:
		return "report: " + cmp.Or(s.Shortfall, "there is no object")
	case count == 0 && s.Shortfall != "":
		return fmt.Sprintf("report: %d of %s ready, but %s", judged, objects, s.Shortfall)
	case count == 0 && unwell >= 0:
		return fmt.Sprintf("report: %d of %s ready, but %s has a pod that is not", judged, objects, s.Survey.Sections[unwell].Label)
	case count == 0:
		return fmt.Sprintf("report: %d of %s ready", judged, objects)
	case count == 1:
		return fmt.Sprintf("report: 1 of %s is not ready: %s", objects, unmet[0])
	}
	return fmt.Sprintf("report: %d of %s are not ready: %s", count, objects, strings.Join(unmet, ", "))
}

// section writes one object's events and logs. For a healthy object the section is collapsed.
func (l *Log) section(section status.Section, title string) {
	l.line(plain, "")
	isOpen := isUnmet(section) || section.HasUnreadyPod
	if _, isPlain := l.platform.(noPlatform); isPlain || isOpen {
		l.line(plain, "%s", title)
	}
	end := l.platform.fold(l.clean.Line(title), isOpen)
	defer end()
	write := func(format string, args ...any) {
		text := l.clean.Line(fmt.Sprintf(format, args...))
		l.podLines.total += len(text)
		l.wholeLine(plain, text)
	}
	events := func(indent string, events []status.Event) {
		for _, e := range events {
			write("%s%s", indent, describeEvent(e))
		}
	}
	events("  ", section.Events)
	for _, pod := range section.Pods {
		write("  pod/%s is %s", pod.Name, cmp.Or(pod.Phase, "Pending"))
		events("    ", pod.Events)
		for i, run := range pod.Runs {
			heading := fmt.Sprintf("container %q %s", run.Container, run.State)
			if run.IsPrevious {
				heading = fmt.Sprintf("the previous run of container %q %s", run.Container, run.State)
			}
			switch {
			case run.IsPrevious && len(run.Logs) > 0 && slices.Equal(run.Logs, pod.Runs[i+1].Logs):
				write("    %s, with the same log", heading)
				continue
			case run.Missing != "":
				heading += "; " + run.Missing
			}
			write("    %s", heading)
			for _, line := range run.Logs {
				write("      │ %s", line)
			}
		}
	}
}
