package report

import (
	"crypto/rand"
	"fmt"
	"io"
	"strings"
)

// The runner keeps this many annotations of each level from a step, and this many characters of each.
const (
	maxAnnotations    = 10
	longestAnnotation = 4000
)

// OnGitHub reports whether this is a step of a GitHub Actions job.
func OnGitHub(environment map[string]string) bool { return environment["GITHUB_ACTIONS"] == "true" }

// github writes workflow commands. No other file knows their syntax.
type github struct {
	out  io.Writer
	used map[string]int
}

func (g *github) command(name, title, data string) {
	escape := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A").Replace
	if title != "" {
		name += " title=" + strings.NewReplacer(":", "%3A", ",", "%2C").Replace(escape(title))
	}
	_, _ = fmt.Fprintf(g.out, "::%s::%s\n", name, escape(data))
}

// fold starts a group. If open is true it does nothing, since GitHub always shows a group collapsed.
func (g *github) fold(title string, open bool) func() {
	if open {
		return func() {}
	}
	g.command("group", "", defuse(title))
	return func() { g.command("endgroup", "", "") }
}

func (g *github) annotate(l level, title, message string) bool {
	name := [...]string{"notice", "warning", "error"}[l]
	if g.used[name] >= maxAnnotations {
		return false
	}
	if g.used == nil {
		g.used = map[string]int{}
	}
	g.used[name]++
	g.command(name, defuse(cut(title, 200)), cut(defuse(message), longestAnnotation))
	return true
}

// verbatim turns the runner's commands off, and returns the function that turns them on again.
func (g *github) verbatim() func() {
	token := rand.Text()
	g.command("stop-commands", "", token)
	return func() { g.command(token, "", "") }
}

// outputLine formats one output for the GITHUB_OUTPUT file. A value that is not plain one-line text gets a random
// delimiter, so that the value cannot end itself and set another output.
func outputLine(name, value string) string {
	if !strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' }) && !strings.Contains(value, "<<") {
		return name + "=" + value + "\n"
	}
	delimiter := "kubewait_" + rand.Text()
	return name + "<<" + delimiter + "\n" + value + "\n" + delimiter + "\n"
}
