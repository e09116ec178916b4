package check

import (
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/verdict"
)

// refreshHintAfter is how long a wait without refresh runs before it suggests that input.
const refreshHintAfter = 10 * time.Second

// inheritRevision resolves change.Latest for the object. A child takes the revision from its parent. A target keeps
// Latest only if it gets revisions from a source, and otherwise expects no revision.
func (in *Input) inheritRevision() {
	switch in.isLatest = in.ExpectRevision.IsLatest; {
	case !in.isLatest:
	case in.Managed:
		in.expect(in.Link.Revision)
	case !in.rule.ReportsRevision() || in.rule.Virtual != nil:
		in.expect(change.ExpectedRevision{})
	}
}

// expect overrides the expected revision for this judgement only.
func (in *Input) expect(revision change.ExpectedRevision) {
	rules := *in.Rules
	rules.ExpectRevision = revision
	in.Rules = &rules
}

// withRefresh requests a refresh of a controller that has not seen the change yet. Without the input refresh, it
// suggests that input after refreshHintAfter.
func withRefresh(in *Input, out Output) Output {
	switch {
	case in.position.Asks:
		out.Refresh = in.state.Poller
	case !in.position.LacksChange || in.Refresh || in.Once || out.State == verdict.Failed || in.position.Hold.Reason.IsSet():
	case in.Now.Sub(in.Began) < refreshHintAfter:
		out.RecheckIn(refreshHintAfter - in.Now.Sub(in.Began))
	default:
		out.NeedsRefresh = true
	}
	return out
}
