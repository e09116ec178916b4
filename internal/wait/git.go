package wait

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/result"
)

// Git says how commits relate to an expected one.
type Git interface {
	// Ask has questions answered, unless they have been asked before. The last one is the most urgent.
	Ask(...change.Question)
	Answers() <-chan change.Answer
}

// ask holds the member's verdict back until git has answered.
func (m *member) ask(questions []change.Question) {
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
		} else { // most such commits are only the previous one, or another repository's, and stand in nobody's way
			e.doubts = append(e.doubts, text)
		}
	}
	e.markAll((*member).isDeployer)
}

// warnOfDoubts gives the warnings that Learn has held back, for a wait that has not passed.
func (e *Engine) warnOfDoubts() {
	for _, text := range e.doubts {
		e.note(result.Warning, "%s", text)
	}
}

// withLaterCommits adds to a result's message the later commits that have stood for an expected one. Of a wait that
// has failed, it names only those on the way to the cause.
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
