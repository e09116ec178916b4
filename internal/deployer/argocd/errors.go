package argocd

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/pattern"
	"github.com/kubewait/kubewait/internal/verdict"
)

const hydrationFailed = "HydrationFailed"

// errorOf returns the condition or hydration failure which says that the spec or the source cannot be used. An
// Application's conditions have no status field: a condition is true while it is present.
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
	// errorPrefixes matches what the controller and gRPC put before the repo server's or the API server's own error.
	errorPrefixes = pattern.Lazy(`Failed to load target state: |failed to generate manifest for source 1 of 1: |Manifest generation error \(cached\): |rpc error: code = \w+ desc = |one or more objects failed to apply(?: \(dry run\))?, reason: `)
	// destinationDown is in the errors of a cluster that could not be read.
	destinationDown = pattern.Lazy(`Failed to load live state|failed to get cluster (info|version)`)
	// unreachable and unresolved are in the errors of a source that could not be fetched.
	unreachable = pattern.Lazy(`(?i)failed to list refs|failed to fetch|failed to get git client|code = (Unavailable|DeadlineExceeded)|repository not accessible`)
	unresolved  = pattern.Lazy(`unable to resolve '|failed to fetch chart.*not found`)
)

func causeOf(c *custom.Resource, cond object.Condition) string {
	return c.Object.Quote(errorPrefixes().ReplaceAllString(cond.Message, ""))
}

// hasError is errorOf as a custom.Test.
func hasError(c *custom.Resource) (string, bool) {
	cond := errorOf(c)
	return fmt.Sprintf("%s (%s)", causeOf(c, cond), cond.Type), cond.Type != ""
}

// comparisonHistory is what has been seen of an Application's comparisons with its source. When a commit does not
// render, the status names only the branch or the tag, so all that can be known is when the repository was last read.
// The error counts as yours if it appears during the wait, or outlasts a refresh or two polls.
type comparisonHistory struct {
	// cause is the present error, and readAt is the latest time since which the repository is known to have been read.
	cause  string
	readAt time.Time
	// comparedAt is status.reconciledAt.
	comparedAt time.Time
	// good is the last version that could be compared. goodWith has the sources of that comparison.
	good     change.Version
	goodWith object.Value
}

func (l *comparisonHistory) observe(v *deploy.View, s *deploy.State, cond object.Condition, cause string) {
	c := v.Custom
	advance := func(t time.Time) {
		if t.After(l.readAt) {
			l.readAt = t
		}
	}
	// The repo server rewords an error that it repeats, which moves the condition's time.
	if cause != l.cause {
		l.cause = cause
		advance(cond.Changed.Time())
	}
	if _, asked := awaitsRefresh(c); asked || cond.Type == "" || s.Stale.Reason.IsSet() {
		advance(v.Now)
	}
	// A poll may be answered from the repo server's cache, which by default lasts about one poll interval. So a new
	// comparison only shows that the repository has been read since the previous comparison.
	if at := timeAt(c.Status, "reconciledAt"); at.After(l.comparedAt) {
		advance(l.comparedAt)
		l.comparedAt = at
	}
	switch {
	case cond.Type == "" && !s.Stale.Reason.IsSet():
		l.good, l.goodWith = change.Version{Revision: s.Offered, Manifests: s.Attempted.Manifests, SameManifestsAs: s.Applied.SameManifestsAs}, c.Status.Get("sync.comparedTo")
	case !l.goodWith.Exists():
		l.good, l.goodWith = s.Applied, operationOf(c).result
	}
}

// withError adds an error of the spec, the source or the destination.
func withError(v *deploy.View, s deploy.State, compared change.Version, seen *comparisonHistory) deploy.State {
	c, cond := v.Custom, errorOf(v.Custom)
	cause := causeOf(c, cond)
	seen.observe(v, &s, cond, cause)
	if cond.Type == "" {
		return s
	}
	fault := deploy.Fault{Reason: verdict.Fault(cond.Type), Message: cause, Fault: change.Fault{Of: change.OfBranch, At: seen.readAt, Unapplied: true}}
	outage := func(reason verdict.Reason) {
		s.Holds = slices.Insert(s.Holds, 0, deploy.Stuck(reason, deploy.AllWork, cause, ""))
	}
	switch dry := c.Status.Get("sourceHydrator.currentOperation.drySHA").Text(); {
	case unresolved().MatchString(cond.Message):
		// A revision that does not exist is the fault of the change that names it.
		outage(verdict.SourceNotReady)
		fault.Of, fault.Version = change.OfVersion, compared
	case destinationDown().MatchString(cond.Message):
		outage(verdict.DestinationNotReady)
		s.Faults = slices.DeleteFunc(s.Faults, func(sync deploy.Fault) bool { return !sync.GaveUp }) // its retries cannot succeed either
		return s
	case unreachable().MatchString(cond.Message):
		outage(verdict.SourceNotReady)
		return s
	case cond.Type == hydrationFailed && dry != "":
		fault.Of, fault.Version = change.OfVersion, change.VersionOf(change.NewRevision(dry))
	case cond.Type == hydrationFailed: // a refresh does not hydrate
		fault.At = cond.Changed.Time()
	case cond.Type == "ComparisonError":
		fault.Version = compared
		if !sourcesDiffer(seen.goodWith, c.Status.Get("sync.comparedTo")) {
			fault.After = seen.good
		}
	}
	s.Faults = slices.Insert(s.Faults, 0, fault)
	return s
}
