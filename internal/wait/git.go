package wait

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/result"
)

// Git says how commits relate to the expected commit.
type Git interface {
	// Ask queues the questions that have not been asked before. The last question is the most urgent.
	Ask(...change.Question)
	Answers() <-chan change.Answer
}

// askGit sends questions to git, and keeps the member from passing until git has answered.
func (m *member) askGit(questions []change.Question) {
	if len(questions) > 0 {
		m.run.engine.sources.Git.Ask(questions...)
		m.await(lookup.Purpose{}, false)
	}
}

// Learn takes an answer from git. Step has to be called next.
func (e *Engine) Learn(answer change.Answer) {
	for _, r := range e.runs {
		if !r.ExpectRevision.Later.Learn(answer) || answer.Doubt == "" || answer.Relation == change.NoCheckout || r.phase == phaseMet {
			continue
		}
		text := fmt.Sprintf("git cannot tell whether commit %.7s contains %.7s, so it does not count as yours: %s",
			answer.Commit, answer.Expected, answer.Doubt)
		if r.ExpectRevision.Later.AllowsAny() {
			e.note(result.Warning, "%s", text)
		} else { // usually the previous commit or another repository's, which does not block the wait
			e.gitWarnings = append(e.gitWarnings, text)
		}
	}
	e.markAll((*member).isDeployer)
}

// emitGitWarnings emits the warnings that Learn held back. It is called when the wait has not passed.
func (e *Engine) emitGitWarnings() {
	for _, text := range e.gitWarnings {
		e.note(result.Warning, "%s", text)
	}
}

// withLaterCommits returns the result's message, followed by the later commits that were accepted in place of the
// expected commit. For a failed wait, it names only the commits of objects on the path to the cause.
func withLaterCommits(res *result.Result) string {
	const maxNamed = 2
	parts := []string{res.Message}
	var add func(objects []result.Object)
	add = func(objects []result.Object) {
		for i := range objects {
			if o := &objects[i]; res.Outcome == result.Met || o.Blamed || o.IsCause {
				if add(o.Children); o.Later != "" && len(parts) <= maxNamed && !slices.Contains(parts, o.Later) {
					parts = append(parts, o.Later)
				}
			}
		}
	}
	if res.Outcome != result.Timeout {
		add(res.Objects)
	}
	return strings.Join(parts, "; ")
}
