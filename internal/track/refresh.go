package track

import (
	"slices"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/verdict"
)

// This file decides which controllers have to be asked to refresh. The engine makes the requests and reports the
// results.

// Answer is the result of kubewait's refresh requests to a poller, as of the version of the poller that a deployer has
// read.
type Answer struct {
	// AskedAt is when the last answered request was made, by the API server's clock. The controller has fetched since
	// then. AskedAt is zero if no request has been answered.
	AskedAt time.Time
	// IsRefused says that the API server has refused kubewait's patch.
	IsRefused bool
}

func (a Answer) isSettled() bool { return !a.AskedAt.IsZero() || a.IsRefused }

// isUnanswered reports whether the object has a poller that has yet to answer a first request.
func (in *Input) isUnanswered() bool {
	return in.Refresh && in.State.Poller != nil && !in.answer.isSettled()
}

// readAnswer gets the poller's answer, and moves the time of each fetch or render fault up to the time of the request.
// A fault that is still there after a refresh is not left over from an earlier fetch.
func (in *Input) readAnswer() {
	s := in.State
	if !in.Refresh || s.Poller == nil {
		return
	}
	in.answer = in.Around.Asked(s.Poller)
	// An ApplicationSet with an error keeps the request's annotation, whether or not its generators have run again.
	if in.Reports == deploy.RelayedRevisions {
		return
	}
	for i := range s.Faults {
		f := &s.Faults[i]
		if (f.Of == change.OfBranch || f.Reason == verdict.SourceNotReady) && in.answer.AskedAt.After(f.At) {
			f.At = in.answer.AskedAt
		}
	}
}

func unanswered(in *Input) verdict.Verdict {
	return verdict.Pendingf(verdict.AwaitingChange, "%s has been asked to refresh, and has not finished yet", in.State.Poller.Ref()).
		WithAdvice("check that its controller is running")
}

// generatesFromChange reports whether the object is an ApplicationSet whose generators may read the change. An
// ApplicationSet reports no revision, so only an answered refresh shows that its generators have read the change.
func generatesFromChange(in *Input, origin Origin) bool {
	s := in.State
	if s.Poller == nil || in.Reports != deploy.RelayedRevisions {
		return false
	}
	return in.IsTarget || in.IsSearched || isFedFrom(s, origin.Place) || isFedFrom(s, in.From.Presumed)
}

// planRefresh decides whether the object's poller lacks the change, and whether to refresh the objects upstream too. A
// child that is fed from another repository or from a registry is refreshed only if its workloads use the repository of
// an expected image. Otherwise a push to its source is not seen, and the child has to be named as a target.
func (h *History) planRefresh(in *Input, p *Position, up *upstream, hadChange bool) {
	s := in.State
	p.SearchesUpstream = (in.IsTarget || in.IsSearched) && in.Want.Revision.IsLatest
	if p.Behind.Reason == verdict.Loading || up.waiting.Reason == verdict.Loading || p.Stage == change.Replaced {
		p.Standing.IsRefreshing = true
		return
	}
	isCandidate := !in.From.IsUpstream() || in.IsSearched || isFedFrom(s, in.From.Presumed)
	lacksRevision := p.Want.Revision.IsSet() && !hadChange && !s.Offered.Is(p.Want.Revision) && p.Stage != change.Applied
	lacksImage := h.lacksImage(in, p)
	var lacks bool
	switch {
	case in.Reports == deploy.RelayedRevisions:
		lacks = generatesFromChange(in, p.origin) && (in.isUnanswered() || p.origin.Where == Sought || lacksImage)
	case p.origin.Where == Sought:
		lacks = isCandidate && mayBringRevision(in) && !hasRefreshedLatest(in)
	default:
		lacks = lacksRevision || lacksImage || p.Hold.Reason == verdict.SourceNotReady && p.Hold.Counts
	}
	// If a child from another repository has the expected image, the child is on the path. The change may touch only
	// its config, so the child cannot pass until it has been refreshed.
	cannotFetch := !in.answer.AskedAt.IsZero() &&
		slices.ContainsFunc(s.Holds, func(hold deploy.Hold) bool { return hold.Reason == verdict.SourceNotReady })
	if in.IsLatest && !p.Want.Revision.IsSet() && !in.From.IsUpstream() && (in.isUnanswered() || cannotFetch) && in.Around.Below().ShowsImage {
		lacks, p.Unanswered = true, unanswered(in)
		if cannotFetch {
			p.Unanswered = verdict.Pendingf(verdict.AwaitingChange, "its latest revision is not known, since it %s", troubleOf(s))
		}
	}
	p.LacksChange = lacks && s.Poller != nil
	// Refresh from the top down, since an upstream object may be about to change this object's spec, including its
	// source.
	isNext := up.looking.Name == "" && !up.waiting.Reason.IsSet() && in.From.Delivery.Phase <= change.Partial
	p.Asks = p.LacksChange && isNext && in.Refresh
	p.Standing.IsRefreshing = up.looking.Name != "" || p.LacksChange && in.isUnanswered()

	// An upstream object that is fed from another place is refreshed only once the nearer objects are known not to have
	// the change. With no expect-revision that can never be known, so the refresh does not wait for it.
	hasNotFound := !p.LacksChange || in.answer.isSettled() || in.Want.Revision.IsLatest
	p.SearchesUpstream = (in.IsTarget || in.IsSearched) && (p.origin.Where == Sought && hasNotFound || lacksImage && !in.isUnanswered())
}

// mayBringRevision is false for a source that cannot have the expected commit, such as a chart's repository.
func mayBringRevision(in *Input) bool {
	s := in.State
	follows := slices.ContainsFunc(s.Sources, func(source deploy.Source) bool { return source.Follows != "" })
	if in.From.IsUpstream() {
		return follows || s.Newest.CarriesChanges
	}
	return follows || s.Newest.CarriesChanges || !in.Want.Revision.IsGitHash()
}

// lacksImage reports whether the expected image may come through the object's source, and has not come yet.
func (h *History) lacksImage(in *Input, p *Position) bool {
	switch {
	case len(in.Want.Images) == 0 || !in.Refresh && !in.IsTarget:
		return false
	case in.From.IsUpstream():
		return in.IsSearched && in.State.Newest.CarriesChanges
	case p.Want.Revision.IsSet() && !h.latest.isAdopted: // the source only has to bring that revision
		return false
	}
	return in.Around.Below().LacksImage || in.IsTarget && in.ImageIsNowhere && p.Follows
}
