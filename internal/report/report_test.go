package report

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"flag"
	"fmt"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/internal/status"
)

func TestMain(m *testing.M) {
	_, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "300")
	m.Run()
}

var onGitHub = map[string]string{"GITHUB_ACTIONS": "true"}

// hostile is text made of all that some reader of the reports would act on.
func hostile() *rapid.Generator[string] {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		"::", "::forged::", "#", "##[", "[forged]", "\r", "\n", " ", "\u00a0", "\u2028", "\x1b[0K", "\x1b]0;", "\x1b", "\x00", "\xff", "\u009b", "\u202e",
		"section_start:1:forged", "</pre>", "<img>", "```", "|", "![a](b)", "https://a.example", "]]>", "$(id)", "`id`", "'", "%0A", "<<", "=", ";", "s3cr3t-token",
	}))
	return rapid.Map(rapid.SliceOfN(piece, 0, 6), func(pieces []string) string { return strings.Join(pieces, "") })
}

func statusWith(text func() string) *status.Status {
	s := &status.Status{SchemaVersion: 1, Result: "failed", Reason: text(), Message: text(), Shortfall: text(), Warnings: []string{text()}}
	for _, state := range []string{status.Failed, status.Met, status.Pending} {
		s.Objects = append(s.Objects, status.Object{
			Ref: status.Ref{Kind: text(), Namespace: text(), Name: text()}, State: state, Reason: text(), Message: text(), Value: text(),
			Note: text(), Hint: text(), Label: text(), Next: text(), Step: status.Step{Label: text(), Text: text()}, Source: &status.Step{Label: text(), Text: text()},
			Version: text(), Serving: []string{text()}, FromPods: true, Events: []status.Event{{Reason: text(), Message: text()}},
			Pods: []status.Pod{{Name: text(), Message: text(), Detail: text(), Logs: []string{text(), text()}}},
		})
	}
	return s
}

func hostileStatus(t *rapid.T) *status.Status {
	text := hostile()
	s := statusWith(func() string { return text.Draw(t, "text") })
	NewSanitiser([]string{"s3cr3t-token"}).Status(s)
	return s
}

func TestLogStaysText(t *testing.T) {
	own := regexp.MustCompile(`^::(group|endgroup|error|notice|warning)( title=[^:,]*)?::`)
	section := regexp.MustCompile(`\x1b\[0Ksection_(start|end):\d+:kubewait_\w+(\[collapsed=\w+\])?\r\x1b\[0K`)
	rapid.Check(t, func(t *rapid.T) {
		environment := rapid.SampledFrom([]map[string]string{onGitHub, {"GITLAB_CI": "true"}, nil}).Draw(t, "platform")
		var out bytes.Buffer
		l := NewLog(&out, environment, false)
		l.Hide(nil, []string{"s3cr3t-token"})
		text := hostile().Draw(t, "note")
		l.Note(result.Note{Text: text})
		l.Note(result.Note{Level: result.Warning, Text: text})
		l.Progress(result.Progress{Changed: []result.Row{{Label: text, State: result.RowMet, Text: text}}})
		s := hostileStatus(t)
		s.Result = rapid.SampledFrom([]result.Outcome{result.Failed, result.Met, result.Invalid}).Draw(t, "result")
		l.Verdict(s, text)
		for line := range strings.SplitSeq(section.ReplaceAllString(out.String(), ""), "\n") {
			command := strings.HasPrefix(strings.TrimSpace(line), "::") && (!own.MatchString(line) || !OnGitHub(environment))
			if command || !utf8.ValidString(line) || strings.ContainsFunc(line, unicode.IsControl) ||
				strings.Contains(line, "##[") || strings.Contains(line, "section_start:") || strings.Contains(line, "s3cr3t") {
				t.Fatalf("the log has %q", line)
			}
		}
	})
}

// readOutputs reads GITHUB_OUTPUT as the runner does.
func readOutputs(text string) map[string]string {
	found := map[string]string{}
	for text != "" {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		if name, delimiter, ok := strings.Cut(line, "<<"); ok && !strings.Contains(name, "=") {
			found[name], text, _ = strings.Cut(text, "\n"+delimiter+"\n")
		} else {
			name, value, _ := strings.Cut(line, "=")
			found[name] = value
		}
	}
	return found
}

func TestEncodingsRoundTrip(t *testing.T) {
	dotenvLine := regexp.MustCompile(`^(WAIT_[A-Z_]+=[\w.,:/@+=%-]*\n){6}$`)
	ownMarkup := regexp.MustCompile(`</?(details|details open|summary|b|pre)>|(?m)^## |^> |\*\*|\|`)
	task := regexp.MustCompile(`^  \S+ [\w./-]* [\d.]+s :\w+, [\d .-]+, [\d .-]+$`)
	rapid.Check(t, func(t *rapid.T) {
		s := hostileStatus(t)
		text, _ := githubOutputs(s, "path")
		got := readOutputs(text)
		if len(got) != len(Outputs()) || got["result"] != "failed" || got["value"] != strings.ReplaceAll(s.Value(), "\x00", "") ||
			!json.Valid([]byte(got["status"])) || strings.ContainsAny(got["message"]+got["status"], "\r\n") {
			t.Fatalf("the outputs read as %q", got)
		}

		data, warnings := dotenv(s)
		_, value, _ := strings.Cut(string(data), "WAIT_VALUE=")
		value, _, _ = strings.Cut(value, "\n")
		if len(warnings) > 0 {
			value, _ = url.PathUnescape(value)
		}
		if !dotenvLine.Match(data) || value != s.Value() {
			t.Fatalf("the dotenv file is %q", data)
		}

		var suites struct {
			Cases []junitCase `xml:"testsuite>testcase"`
		}
		if err := xml.Unmarshal(junit(s), &suites); err != nil || len(suites.Cases) != 3 || suites.Cases[0].Failure.Type != s.Objects[0].Reason {
			t.Fatalf("JUnit reads as %+v, %v", suites, err)
		}

		s.Elapsed = status.Seconds(time.Minute)
		page, chart, _ := strings.Cut(summary(s), "```mermaid\n")
		chart, rest, _ := strings.Cut(chart, "```\n")
		if bare := ownMarkup.ReplaceAllString(page+rest, ""); strings.ContainsAny(bare, "<>`[]*_\\") || strings.Contains(bare, "://") ||
			strings.Count(page, "<pre>") != 1 || !strings.Contains(html.UnescapeString(page), s.Objects[0].Label) {
			t.Fatalf("the summary is %s", page)
		}
		for _, line := range strings.Split(strings.TrimSpace(chart), "\n")[6:] {
			if !task.MatchString(line) {
				t.Fatalf("the timeline has %q", line)
			}
		}
	})
}

func TestSizeLimits(t *testing.T) {
	s := statusWith(func() string { return strings.Repeat("<é", 40_000) })
	Sanitiser{}.Status(s)
	for i := range 150 {
		s.Objects = append(s.Objects, s.Objects[1], s.Objects[0])
		for j := len(s.Objects) - 2; j < len(s.Objects); j++ { // each has a cause of its own
			s.Objects[j].Name, s.Objects[j].Children = fmt.Sprint(i, s.Objects[j].Name), nil
		}
	}
	text, warnings := githubOutputs(s, "path")
	got := readOutputs(text)
	for name, value := range got {
		if len(value) >= 100_000 || !utf8.ValidString(value) {
			t.Errorf("%s has %d bytes", name, len(value))
		}
	}
	if !json.Valid([]byte(got["matched"])) || !strings.HasSuffix(got["status"], `"truncated":true}`) || got["count"] != "151" || len(warnings) != 4 {
		t.Errorf("count %s, warnings %q", got["count"], warnings)
	}
	if data, _ := dotenv(s); len(data) > 5000 || len(summary(s)) > 1<<20 {
		t.Errorf("the dotenv file has %d bytes, and the summary %d", len(data), len(summary(s)))
	}

	var out bytes.Buffer
	l := NewLog(&out, onGitHub, false)
	l.Verdict(s, "")
	if errors := strings.Count(out.String(), "::error "); errors != 10 || strings.Index(out.String(), "::group") < strings.LastIndex(out.String(), "::error ") {
		t.Errorf("there are %d errors, or a log comes before one", errors)
	}
	out.Reset()
	s = &status.Status{Result: "met", Message: "all is well"}
	for n := range 30 {
		s.Objects = append(s.Objects, status.Object{State: status.Met, Label: fmt.Sprint(n)})
	}
	NewLog(&out, onGitHub, false).Verdict(s, "")
	if strings.Count(out.String(), "::notice ") != 1 || !strings.Contains(out.String(), "::notice title=kubewait::all is well") {
		t.Errorf("the notices are %s", &out)
	}
}

func TestProgressPrintsOnChangeAndOnAHeartbeat(t *testing.T) {
	var out bytes.Buffer
	l := NewLog(&out, nil, false)
	web := []result.Row{{Label: "deployment.apps/web", Text: "0/1"}}
	l.Progress(result.Progress{Elapsed: time.Second, Changed: web, Rows: web})
	for elapsed := range 40 {
		l.Progress(result.Progress{Elapsed: time.Duration(elapsed) * time.Second, Left: time.Minute, Total: 1, HeldBy: web[0]})
	}
	if want := "[ 1.0s] … deployment.apps/web: 0/1\n[  31s] still waiting, 1m0s left: 0 of 1 done; deployment.apps/web: 0/1\n"; out.String() != want {
		t.Errorf("got %q", &out)
	}
}

func TestProgressSaysEachThingOnce(t *testing.T) {
	var out bytes.Buffer
	l := NewLog(&out, nil, false)
	row := func(meaning string, state result.RowState) result.Row {
		return result.Row{Target: "a", Label: "a", Text: meaning, Meaning: meaning, State: state, Fleeting: strings.HasPrefix(meaning, "stale")}
	}
	for i, changed := range [][]result.Row{
		{row("stale for a moment", result.RowPending)}, {row("trying", result.RowPending)}, {row("failed", result.RowPending)},
		{row("trying", result.RowPending)}, {row("stale for long", result.RowPending)}, nil, nil,
		{row("done", result.RowMet)}, {row("trying", result.RowPending)},
	} {
		l.Progress(result.Progress{Elapsed: time.Duration(i) * time.Second, Changed: changed})
	}
	want := "[ 1.0s] … a: trying\n[ 2.0s] … a: failed\n[ 6.0s] … a: stale for long\n[ 7.0s] ✓ a: done\n[ 8.0s] … a: trying\n"
	if out.String() != want {
		t.Errorf("got %q", &out)
	}
}

func TestSummaryOfManyObjectsCountsThoseThatAreDone(t *testing.T) {
	s := &status.Status{Result: result.Timeout, Objects: []status.Object{{State: status.Pending, Label: "late"}}}
	for range 30 {
		s.Objects = append(s.Objects, status.Object{State: status.Met, Label: "punctual"})
	}
	page, _, _ := strings.Cut(summary(s), "```mermaid")
	if !strings.Contains(page, "| late |") || strings.Contains(page, "punctual") || !strings.Contains(page, "Done: 30 of 31 objects") {
		t.Error(page)
	}
}

func TestRepeatedErrorIsCutOutsideBrackets(t *testing.T) {
	const text = `it has Ready=False (Nope: the bucket "shop-assets" exists already; it is in another region); it is paused`
	p := path{said: text}
	if got := p.withoutRepeats(text); got != text {
		t.Errorf("got %q", got)
	}
}

func TestTheProbesLatestOutputIsQuoted(t *testing.T) {
	o := status.Object{FromPods: true, Pods: []status.Pod{{}}, Events: []status.Event{
		{Reason: "Unhealthy", Message: "connection refused"}, {Reason: "Unhealthy", Message: "statuscode: 503"}, {Reason: "BackOff"},
	}}
	if got := explanationOf(&o, &status.Status{Result: result.Timeout}).quoted; got != "> statuscode: 503" {
		t.Errorf("got %q", got)
	}
}

func TestOnlyAWaitThatTookAWhileHasATimeline(t *testing.T) {
	for elapsed, want := range map[time.Duration]bool{time.Second: false, 10 * time.Second: true} {
		s := &status.Status{Result: result.Met, Elapsed: status.Seconds(elapsed), Objects: []status.Object{{State: status.Met}}}
		if got := strings.Contains(summary(s), "```mermaid"); got != want {
			t.Errorf("after %s the timeline is there: %t", elapsed, got)
		}
	}
}

func TestSummaryFileFitsAComment(t *testing.T) {
	s := &status.Status{Result: result.Failed}
	for n := range 60 {
		pod := status.Pod{Logs: slices.Repeat([]string{strings.Repeat("<", 500)}, 20)}
		ref := status.Ref{Name: fmt.Sprint(n)}
		s.Objects = append(s.Objects, status.Object{Ref: ref, State: status.Failed, Message: strings.Repeat("<", 300), Pods: []status.Pod{pod}})
	}
	if text := pullRequestComment(s); len(text) > 65_536 || strings.Count(text, "<details") != strings.Count(text, "</details>") {
		t.Errorf("it has %d bytes, or an open block", len(text))
	}
}
