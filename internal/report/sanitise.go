// Package report tells people and later steps how a wait went. Each reporter has its own file, and all text goes
// through one sanitiser.
package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kubewait/kubewait/internal/ansi"
	"github.com/kubewait/kubewait/internal/quote"
	"github.com/kubewait/kubewait/internal/status"
)

// longestLine is how many bytes of a message or a log line are kept.
const longestLine = 2000

// Sanitiser makes text from a cluster or a user safe to show. Anyone who can run a pod controls its logs, events and
// messages, so control characters and terminal escapes are removed. The zero value knows no specific secrets, but still
// hides text that has the form of a credential.
type Sanitiser struct{ secrets []string }

// NewSanitiser returns a Sanitiser that also hides these credentials wherever they appear.
func NewSanitiser(secrets []string) Sanitiser { return Sanitiser{worthHiding(secrets)} }

// worthHiding returns the secrets, longest first. It drops secrets so short that they would match ordinary words. A
// multi-line secret is split into lines, and only lines that look like base64 are kept, not a kubeconfig's YAML keys.
func worthHiding(secrets []string) (kept []string) {
	for _, secret := range secrets {
		for line := range strings.Lines(secret) {
			if line = strings.TrimSpace(line); len(line) >= 6 && (line == strings.TrimSpace(secret) || len(line) >= 20 && !strings.ContainsAny(line, ": ")) {
				kept = append(kept, line)
			}
		}
	}
	slices.SortFunc(kept, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	return slices.Compact(kept)
}

// Line returns the text as one bounded line with no control character, and no colour codes.
func (s Sanitiser) Line(text string) string { return cut(s.Text(text), longestLine) }

// Text is Line with no bound on the length.
func (s Sanitiser) Text(text string) string {
	if text == "" {
		return ""
	}
	return quote.Scrub(strings.Map(printable, ansi.Strip(text)), s.secrets...)
}

func printable(r rune) rune {
	switch {
	case r >= ' ' && r < 0x7f:
		return r
	case r == '\n' || r == '\r' || r == '\t' || unicode.In(r, unicode.Zl, unicode.Zp):
		return ' '
	case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\uFEFF' || r == '\uFFFE' || r == '\uFFFF':
		return utf8.RuneError
	}
	return r
}

// Lines is Line for text whose line breaks are to be kept.
func (s Sanitiser) Lines(text string) string {
	const maxLines = 20
	var lines []string
	for line := range strings.Lines(quote.Scrub(text, s.secrets...)) {
		if lines = append(lines, s.Line(strings.TrimRight(line, "\r\n"))); len(lines) == maxLines {
			break
		}
	}
	return strings.Join(lines, "\n")
}

// Status sanitises all the text of a status in place. An object's Value only has known credentials removed, since later
// steps need the exact value.
func (s Sanitiser) Status(st *status.Status) {
	clean := func(fields ...*string) {
		for _, field := range fields {
			*field = s.Line(*field)
		}
	}
	ref := func(r *status.Ref) { clean(&r.APIVersion, &r.Kind, &r.Namespace, &r.Name, &r.Context) }
	clean(&st.Reason, &st.Message, &st.Shortfall)
	for i := range st.Warnings {
		clean(&st.Warnings[i])
	}
	for i := range st.Unchecked {
		ref(&st.Unchecked[i].Ref)
		clean(&st.Unchecked[i].Message)
	}
	for i := range st.LeftOut {
		ref(&st.LeftOut[i].Ref)
		clean(&st.LeftOut[i].Message, &st.LeftOut[i].Label)
	}
	for o := range st.All {
		ref(&o.Ref)
		clean(&o.Reason, &o.Message, &o.Note, &o.Hint, &o.Label, &o.Resource, &o.Next, &o.Page, &o.URL, &o.Revision, &o.Version, &o.FullName)
		if clean(&o.Step.Label, &o.Step.Text); o.Source != nil {
			clean(&o.Source.Label, &o.Source.Text)
		}
		for _, list := range [][]string{o.Images, o.Serving, o.Changes} {
			for j := range list {
				clean(&list[j])
			}
		}
		o.Value = quote.Without(o.Value, s.secrets...)
		for j := range o.Events {
			clean(&o.Events[j].Reason, &o.Events[j].Message)
		}
		for j := range o.Pods {
			p := &o.Pods[j]
			clean(&p.Name, &p.Container, &p.Reason, &p.Message)
			p.Detail = s.Lines(p.Detail)
			for k := range p.Logs {
				clean(&p.Logs[k])
			}
		}
	}
}

// Word makes a name safe to print beside the log. No name that a cluster accepts for a workload is changed.
func Word(name string) string { return defuse(Sanitiser{}.Line(name)) }

// defuse breaks what a CI runner would obey in a line of log: GitHub's `::command` at its start and `##[command]`
// anywhere, Azure's `##vso[`, and GitLab's section markers.
func defuse(line string) string {
	if strings.HasPrefix(strings.TrimLeftFunc(line, unicode.IsSpace), "::") {
		line = strings.Replace(line, "::", "·::", 1)
	}
	for _, pair := range [][2]string{{"##[", "## ["}, {"##vso[", "## vso["}, {"section_start:", "section_start :"}, {"section_end:", "section_end :"}} {
		line = strings.ReplaceAll(line, pair[0], pair[1])
	}
	return line
}

// cut shortens text to at most n bytes, on a character's boundary.
func cut(text string, n int) string {
	const mark = "…"
	if len(text) <= n {
		return text
	}
	return strings.ToValidUTF8(text[:n-len(mark)], "") + mark
}

// markdown replaces with character references everything that Markdown, HTML or autolinking would interpret. The result
// is safe in a table cell, a heading and a <pre>.
func markdown(text string) string {
	var out strings.Builder
	for i, r := range text {
		link := r == ':' && strings.HasPrefix(text[i:], "://") || r == '.' && strings.HasSuffix(strings.ToLower(text[max(0, i-3):i]), "www")
		if link || strings.ContainsRune("\\`*_[]<>&|~#$@", r) {
			fmt.Fprintf(&out, "&#%d;", r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// plainWord makes text safe for a Mermaid label, by replacing everything but letters, digits and ./- with underscores.
func plainWord(text string) string {
	return strings.Map(func(r rune) rune {
		if isAlphanumeric(r) || strings.ContainsRune("./-", r) {
			return r
		}
		return '_'
	}, text)
}

func isAlphanumeric(r rune) bool {
	return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r))
}
