package argocd

import (
	"cmp"
	"fmt"
	"regexp"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// longestError is how much of a controller's message is kept.
const longestError = 600

// revisionCache is how long the repo server takes a branch to be at the same commit by default, unless it is asked to refresh.
const revisionCache = 3 * time.Minute

// justBefore is how long before the wait a new error may be that of the pipeline's own refresh. It counts once that much
// time has passed in the wait with no other comparison.
const justBefore = 30 * time.Second

// comparisons is what has been seen of an Application's comparisons with its source.
type comparisons struct {
	// fresh says that the last one was made during the wait, and so after the expected commit was pushed.
	fresh bool
	// passed says that one has been of the expected revision, so that a later error is another revision's.
	passed bool
	// idleSince is when the Application was first seen out of sync with no sync running.
	idleSince time.Time
}

func (seen *comparisons) observe(in *check.Input, ofExpected bool) {
	c := in.Custom
	_, requested := custom.Annotated(refresh)(c)
	_, hydrates := awaitsHydration(c)
	reconciled := object.Timestamp(c.Status.Key("reconciledAt").Text()).Time()
	seen.passed = seen.passed || ofExpected
	seen.fresh = seen.fresh || requested || hydrates || errorOf(c).Type == "" || reconciled.After(in.Began.Add(revisionCache))
}

// errorOf returns what says that the spec or the source cannot be used. An Application's conditions have no status:
// they hold while they are there.
func errorOf(c *custom.Resource) object.Condition {
	hydration := c.Status.Get("sourceHydrator.currentOperation")
	if hydration.Key("phase").Text() == "Failed" && c.Root.Get("spec.sourceHydrator").Exists() {
		return object.Condition{
			Type: "HydrationFailed", Message: hydration.Key("message").Text(), Changed: object.Timestamp(hydration.Key("finishedAt").Text()),
		}
	}
	return cmp.Or(c.Conditions.Get("InvalidSpecError"), c.Conditions.Get("ComparisonError"))
}

var (
	// wrapping is what the controller and gRPC put before the repo server's own error.
	wrapping = regexp.MustCompile(`Failed to load target state: |failed to generate manifest for source 1 of 1: |rpc error: code = \w+ desc = `)
	// unreachable and unresolved are in the errors of a source that could not be fetched.
	unreachable = regexp.MustCompile(`(?i)failed to list refs|failed to fetch|failed to get git client|code = (Unavailable|DeadlineExceeded)|repository not accessible`)
	unresolved  = regexp.MustCompile(`unable to resolve '`)
)

func causeOf(cond object.Condition) string {
	return verdict.AroundCause(wrapping.ReplaceAllString(cond.Message, ""), longestError)
}

// hasError is the test of errorOf.
func hasError(c *custom.Resource) (string, bool) {
	cond := errorOf(c)
	return fmt.Sprintf("it has %s: %s", cond.Type, causeOf(cond)), cond.Type != ""
}

// withError adds an error of the spec or the source. When a commit does not render, the status does not say which commit
// that was. It is taken for the expected one if the comparison was made after that was pushed.
func withError(in *check.Input, r change.Report, seen *comparisons) change.Report {
	c := in.Custom
	cond := errorOf(c)
	if cond.Type == "" {
		return r
	}
	changed, needsRevision := cond.Changed.Time(), in.NeedsRevision(&r)
	afterParent := !in.ChangeSince.IsZero() && !changed.Before(in.ChangeSince)
	// A parent's change may well be what names a revision that does not exist.
	if unreachable.MatchString(cond.Message) || unresolved.MatchString(cond.Message) && (needsRevision || !afterParent) {
		r.Stuck = verdict.Pendingf(verdict.SourceNotReady, "%s", causeOf(cond))
		return r
	}
	r.Failure = verdict.Pendingf(verdict.Fault(cond.Type), "%s", causeOf(cond))
	switch dry := c.Status.Get("sourceHydrator.currentOperation.drySHA").Text(); {
	case cond.Type == "HydrationFailed" && dry != "" && needsRevision:
		r.Attempted = change.VersionOf(change.NewRevision(dry))
	case !needsRevision:
		r.OfChange = afterParent
	case !seen.passed && !r.Applied.Revision.Is(in.ExpectRevision):
		r.OfChange, r.Attempted = afterParent || seen.fresh || changed.After(in.Began), change.Version{}
		if !r.OfChange && changed.After(in.Began.Add(-justBefore)) {
			r.Stuck.Recheck = in.Began.Add(justBefore).Sub(in.Now)
			r.OfChange = r.Stuck.Recheck <= 0
		}
		if r.OfChange {
			r.Failure.Message = fmt.Sprintf("it cannot get to %s: %s", in.ExpectRevision, r.Failure.Message)
		}
	}
	return r
}
