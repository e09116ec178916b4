package check

import (
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/verdict"
)

// refreshHintAfter is how long a wait without refresh goes on before it says that this input would help.
const refreshHintAfter = 10 * time.Second

// inheritRevision settles what change.Latest means for the object. A child has it from its parent, and of the targets it
// is only about those that take revisions from a source.
func (in *Input) inheritRevision() {
	switch in.isLatest = in.ExpectRevision.IsLatest; {
	case !in.isLatest:
	case in.Managed:
		in.expect(in.Link.Revision)
	case !in.rule.ReportsRevision() || in.rule.Virtual != nil:
		in.expect(change.ExpectedRevision{})
	}
}

// expect gives this judgement another revision than the wait's.
func (in *Input) expect(revision change.ExpectedRevision) {
	rules := *in.Rules
	rules.ExpectRevision = revision
	in.Rules = &rules
}

// withRefresh has a controller that lacks the change asked to look, or else tells the user that it could be.
func withRefresh(in *Input, out Output) Output {
	switch {
	case in.at.Asks:
		out.Refresh = in.state.Poller
	case !in.at.LacksChange || in.Refresh || in.Once || out.State == verdict.Failed || in.at.Hold.Reason.IsSet():
	case in.Now.Sub(in.Began) < refreshHintAfter:
		out.RecheckIn(refreshHintAfter - in.Now.Sub(in.Began))
	default:
		out.NeedsRefresh = true
	}
	return out
}
