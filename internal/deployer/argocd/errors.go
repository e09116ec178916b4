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

// revisionCache is how long the repo server takes a branch to be at the same commit by default, unless it is asked to refresh.
const revisionCache = 3 * time.Minute

// justBefore is how long before the wait a sync or a new error may be that of the pipeline's own refresh. Such an error
// counts once that much time has passed in the wait with no other comparison.
const justBefore = 30 * time.Second

// comparisons is what has been seen of an Application's comparisons with its source.
type comparisons struct {
	// fresh says that any error from now on has come about during the wait: the Application has been seen without one, or
	// has looked at the branch again.
	fresh bool
	// inherited is the error that was there at the first look. The repo server rewords one that it repeats.
	inherited object.Condition
	// passed says that a comparison or a sync has been of the expected revision, and passedWith has its sources. A later
	// error with the same sources is another revision's.
	passed     bool
	passedWith object.Value
	// synced is the version that was last seen in sync, and syncedAfter is the ID of the last good sync then.
	synced      change.Version
	syncedAfter string
	// currentSync is the start of the last sync that was seen to be of the compared revision.
	currentSync time.Time
	// idleSince is when the Application was first seen out of sync with no sync running. unhydratedSince is for withUnhydrated.
	idleSince, unhydratedSince time.Time
	// specPassedDown is for awaitParents.
	specPassedDown bool
}

func (seen *comparisons) observe(in *check.Input, r *change.Report, op operation) {
	c, cond := in.Custom, errorOf(in.Custom)
	_, looks := custom.Annotated(refresh)(c)
	looks = looks || timeAt(c.Status, "reconciledAt").After(in.Began.Add(revisionCache))
	if cond.Type == hydrationFailed { // a refresh does not hydrate
		_, looks = awaitsHydration(c)
		looks = looks || timeAt(c.Status, "sourceHydrator.currentOperation.startedAt").After(in.Began)
	}
	seen.inherited, seen.fresh = cmp.Or(seen.inherited, cond), seen.fresh || looks || cond.Type == ""
	if r.Attempted.Revision.Is(in.ExpectRevision) {
		seen.passed, seen.passedWith = true, c.Status.Get("sync.comparedTo")
	} else if !seen.passed && r.Applied.Revision.Is(in.ExpectRevision) {
		seen.passed, seen.passedWith = true, op.result
	}
}

const hydrationFailed = "HydrationFailed"

// errorOf returns what says that the spec or the source cannot be used. An Application's conditions have no status:
// they hold while they are there.
func errorOf(c *custom.Resource) object.Condition {
	hydration := c.Status.Get("sourceHydrator.currentOperation")
	if hydration.Key("phase").Text() == "Failed" && c.Root.Get("spec.sourceHydrator").Exists() {
		return object.Condition{
			Type: hydrationFailed, Message: hydration.Key("message").Text(), Changed: object.Timestamp(hydration.Key("finishedAt").Text()),
		}
	}
	return cmp.Or(c.Conditions.Get("InvalidSpecError"), c.Conditions.Get("ComparisonError"))
}

var (
	// wrapping is what the controller and gRPC put before the repo server's or the API server's own error.
	wrapping = regexp.MustCompile(`Failed to load target state: |failed to generate manifest for source 1 of 1: |Manifest generation error \(cached\): |rpc error: code = \w+ desc = |one or more objects failed to apply(?: \(dry run\))?, reason: `)
	// unreachable and unresolved are in the errors of a source that could not be fetched.
	unreachable = regexp.MustCompile(`(?i)failed to list refs|failed to fetch|failed to get git client|code = (Unavailable|DeadlineExceeded)|repository not accessible`)
	unresolved  = regexp.MustCompile(`unable to resolve '|failed to fetch chart.*not found`)
)

func causeOf(c *custom.Resource, cond object.Condition) string {
	return c.Object.Quote(wrapping.ReplaceAllString(cond.Message, ""))
}

// hasError is the test of errorOf.
func hasError(c *custom.Resource) (string, bool) {
	cond := errorOf(c)
	return fmt.Sprintf("%s (%s)", causeOf(c, cond), cond.Type), cond.Type != ""
}

// withError adds an error of the spec or the source. When a commit does not render, the status does not say which commit
// that was. It is taken for the expected one if the comparison was made after that was pushed.
func withError(in *check.Input, r change.Report, seen *comparisons) change.Report {
	c := in.Custom
	cond := errorOf(c)
	if cond.Type == "" {
		return r
	}
	if !seen.fresh && causeOf(c, cond) == causeOf(c, seen.inherited) {
		cond.Changed = seen.inherited.Changed
	}
	changed, needsRevision := cond.Changed.Time(), in.NeedsRevision(&r)
	afterParent := !in.ChangeSince.IsZero() && !changed.Before(in.ChangeSince)
	// A revision that does not exist is the change's fault if it is the change that names it.
	missing := unresolved.MatchString(cond.Message)
	if named := afterParent && !needsRevision || r.Attempted.Revision.Is(in.ExpectRevision); missing && !named || !missing && unreachable.MatchString(cond.Message) {
		r.Stuck = verdict.Pendingf(verdict.SourceNotReady, "%s", causeOf(c, cond))
		return r
	}
	r.Failure = verdict.Pendingf(verdict.Fault(cond.Type), "%s", causeOf(c, cond))
	compared := versionOf(c, c.Status.Key("sync"), c.Status.Get("sync.comparedTo"))
	switch dry := c.Status.Get("sourceHydrator.currentOperation.drySHA").Text(); {
	case cond.Type == hydrationFailed && dry != "" && needsRevision:
		r.Attempted = change.VersionOf(change.NewRevision(dry))
	case !needsRevision:
		r.OfChange = afterParent
	case cond.Type == "ComparisonError" && compared.Revision.ComparesWith(in.ExpectRevision): // the status does say which
		r.Attempted = compared
	// A child can have the revision before its parent gives it the spec that has come with that revision. Under
	// allow-later-commits, a later commit's error counts too.
	case !seen.passed || in.ExpectRevision.Later != nil || sourcesDiffer(seen.passedWith, c.Status.Get("sync.comparedTo")):
		if r.OfChange, r.Attempted = afterParent || seen.fresh, (change.Version{}); !r.OfChange {
			r.OfChange, r.Stuck.Recheck = cameWithWait(in, changed)
		}
		if r.OfChange {
			r.Failure.Message = fmt.Sprintf("it cannot get to %s: %s", in.ExpectRevision, r.Failure.Message)
		}
	default:
		r.WaitsFor = "that error has come after " + in.ExpectRevision.String() + ", so it is a later commit's"
	}
	return r
}

// cameWithWait reports whether an error that names no revision counts by its time, or else in how long it will.
func cameWithWait(in *check.Input, changed time.Time) (counts bool, later time.Duration) {
	if changed.After(in.Began) || !changed.After(in.Began.Add(-justBefore)) {
		return changed.After(in.Began), 0
	}
	later = in.Began.Add(justBefore).Sub(in.Now)
	return later <= 0, later
}
