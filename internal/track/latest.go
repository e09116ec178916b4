package track

import (
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/verdict"
)

// A wait with refresh and no expect-revision expects change.Latest, which no revision matches. The target has its source
// look, and adopts what that then has. From there on the wait goes as if that revision had been given.

// latest is the revision that an object has adopted.
type latest struct {
	isAdopted bool
	// revision is not set if there is none to be had, so that the wait goes by the images alone.
	revision change.ExpectedRevision
	// isFinal is set if the revision has come with the expected image, and hasLackedImage if the image has been awaited.
	isFinal, hasLackedImage bool
	// isUnasked says that the revision is what the source had anyway, since it cannot be asked.
	isUnasked bool
}

// adopts reports whether it is for this object to say what the latest revision is. That is so for a target, and for each
// child of a target that has no source, such as the Applications of an ApplicationSet.
func adopts(in *Input) bool {
	return in.Want.Revision.IsLatest && !in.From.IsUpstream() && in.Reports >= deploy.Revisions
}

// expect returns the revision that is asked of the object and of all that it leads to. It starts over with an object
// whose expected revision has changed.
func (h *History) expect(in *Input, tracker *change.Tracker) change.ExpectedRevision {
	expected := in.Want.Revision
	if adopts(in) {
		h.latest.adopt(in, tracker.Stage())
		if h.latest.isAdopted {
			expected = h.latest.revision
		}
	} else {
		h.latest = latest{}
	}
	if in.IsLatest && expected.Text != h.expected {
		*h, *tracker = History{latest: h.latest, expected: expected.Text}, change.Tracker{}
	}
	return expected
}

// adopt takes the first revision that is known to be the latest. While an expected image has not come, the commit with
// that image may still be on its way, so it takes each later one too.
func (l *latest) adopt(in *Input, stage change.Stage) {
	hasImages := len(in.Want.Images) > 0
	if l.isAdopted && hasImages {
		below := in.Around.Below()
		l.hasLackedImage = l.hasLackedImage || below.LacksImage
		l.isFinal = l.isFinal || below.ShowsImage && !l.hasLackedImage && stage == change.Applied
	}
	if l.isAdopted && (!hasImages || l.isFinal) || in.State.Stale.Reason == verdict.Loading {
		return
	}
	s := in.State
	above, isKnown := newestAbove(in)
	take := func(text string) { l.isAdopted, l.revision = true, in.Want.Revision.Become(text) }
	switch {
	case s.Newest.CarriesChanges && hasLooked(in):
		take(s.Newest.Revision.Exact())
	case in.isUnanswered() || !s.Newest.CarriesChanges && !isKnown:
	case !s.Newest.CarriesChanges && above != "":
		take(above)
	case hasLooked(in):
		take(s.Newest.Revision.Exact())
	case l.isAdopted:
	case in.Reports == deploy.RelayedRevisions, hasImages && (s.Poller == nil || in.answer.IsRefused):
		take("")
	case s.Poller == nil && troubleOf(s) == "" && s.Applied.ID != "":
		take(s.Offered.With(s.Applied.Revision).Exact())
		l.isUnasked = true
	}
}

// hasLooked reports whether the source's newest revision is wanted, and is the result of a request of this wait.
func hasLooked(in *Input) bool {
	return in.Want.Revision.IsLatest && isFresh(in)
}

func isFresh(in *Input) bool {
	newest, askedAt := &in.State.Newest, in.answer.AskedAt
	return !askedAt.IsZero() && newest.Revision.Text != "" && (newest.LookedAt.IsZero() || !newest.LookedAt.Before(askedAt.Truncate(time.Second)))
}

// newestAbove returns the latest revision of the nearest object upstream whose source carries changes. It is "" if there
// is no such object.
func newestAbove(in *Input) (revision string, isKnown bool) {
	if !in.IsTarget && !in.From.IsUpstream() {
		return "", true
	}
	for _, edge := range in.State.Upstream {
		if edge.Relation != deploy.AppliedBy {
			continue
		}
		switch answer := in.Around.Upstream(edge); {
		case answer.To == Link{} || answer.AwaitsNewest:
			return "", false
		case answer.Newest != "":
			return answer.Newest, true
		}
	}
	return "", true
}

// offerNewest gives an upstream object's answer to newestAbove.
func (p *Position) offerNewest(in *Input) {
	s := in.State
	if _, isListed := listing(in); !in.IsLatest || in.From.Edge.IfListed && !isListed {
		return
	}
	switch {
	case !s.Newest.CarriesChanges:
		revision, isKnown := newestAbove(in)
		p.Standing.Newest, p.Standing.AwaitsNewest = revision, !isKnown
	case isFresh(in):
		p.Standing.Newest = s.Newest.Revision.Exact()
	default: // under expect-image, a source that cannot be asked is left to its own schedule
		p.Standing.AwaitsNewest = len(in.Want.Images) == 0 || in.isUnanswered()
	}
}

// describeLatest words the verdict on an object that has yet to learn what the latest revision is.
func (p *Position) describeLatest(in *Input, up *upstream) {
	if !in.Want.Revision.IsLatest || p.Stage != change.Awaited || p.Behind.Reason == verdict.Loading || up.waiting.Reason.IsSet() {
		return
	}
	switch {
	case in.isUnanswered():
		p.Verdict = unanswered(in)
	case !in.State.Newest.CarriesChanges && !p.Behind.Reason.IsSet():
		p.Verdict = verdict.Pendingf(verdict.AwaitingChange, "the latest revision of what applies its spec is not known yet")
	case !p.Behind.Reason.IsSet():
		p.Verdict = verdict.Pendingf(verdict.AwaitingChange, "the latest revision of its source is not known yet")
	}
	if up.trouble != "" {
		p.Verdict.Message += "; " + up.trouble
	}
}
