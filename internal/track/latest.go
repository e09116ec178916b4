package track

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/verdict"
)

// A wait with refresh and no expect-revision expects change.Latest, which no revision matches. The target's source is
// refreshed, and the target adopts the revision that the source then has. After that, the wait continues as if the
// adopted revision had been given in expect-revision.

// latest is the revision that an object has adopted.
type latest struct {
	isAdopted bool
	// revision is not set if no revision can be found. The wait then goes by the images alone.
	revision change.ExpectedRevision
	// isFinal is set if the adopted revision has brought the expected image. hasLackedImage is set if the children
	// lacked the image at some point after a revision was adopted.
	isFinal, hasLackedImage bool
	// hasOldError is set while a source has failed to render ever since the wait began. Such an error names no revision.
	hasOldError bool
	// doubt says why a push to the object's own source may have been missed. doubtAbove says the same of its parent's
	// source.
	doubt, doubtAbove string
	// overtaken is the revision that the object was told to expect, if it has adopted a later revision of the same
	// place.
	overtaken string
}

// Newest is a source's latest revision, as a refresh has shown it.
type Newest struct {
	Text string
	// IsOld says that the controller had started on this revision before the wait.
	IsOld bool
}

// adopts reports whether this object decides what the latest revision is. A target does, and so does each child of a
// target that has no revision of its own, such as each Application of an ApplicationSet.
func adopts(in *Input) bool {
	return in.Want.Revision.IsLatest && !in.From.IsUpstream() && in.Reports >= deploy.Revisions
}

// expect returns the revision that the object and its neighbours must have. Under change.Latest, it resets the history
// and the tracker when that revision changes.
func (h *History) expect(in *Input, tracker *change.Tracker) change.ExpectedRevision {
	expected, l := in.Want.Revision, &h.latest
	if h.first == nil && in.IsLatest && in.State.Stale.Reason != verdict.Loading {
		first := in.State.Attempted.Revision
		h.first, l.hasOldError = &first, failsToRender(in.State)
	}
	switch {
	case adopts(in):
		l.adopt(in, h.newest(in), tracker.Stage())
	case isOvertaken(in) && l.overtaken != expected.Text:
		*l = latest{overtaken: expected.Text, revision: change.ExpectedRevision{Text: h.newest(in).Text, AdoptedAt: in.Now}}
	case l.overtaken != expected.Text:
		*l = latest{}
	}
	if l.isAdopted || l.overtaken != "" {
		expected = l.revision
	}
	if in.IsLatest && expected.Text != h.expected {
		*h, *tracker = History{latest: *l, first: h.first, expected: expected.Text}, change.Tracker{}
	}
	return expected
}

func (h *History) newest(in *Input) Newest {
	text := in.State.Newest.Revision.Exact()
	return Newest{Text: text, IsOld: h.first != nil && h.first.Is(change.ExpectedRevision{Text: text})}
}

// isOvertaken reports whether someone has pushed between the target's refresh and this object's refresh of the same
// place. It is false if git has yet to answer about the new commit, or has found that the commit contains, reverts or
// overwrites the expected commit.
func isOvertaken(in *Input) bool {
	s, expected := in.State, in.Want.Revision
	hasRefreshedSince := !expected.AdoptedAt.IsZero() && isNewestFresh(in) && !in.answer.AskedAt.Before(expected.AdoptedAt)
	if !hasRefreshedSince || !isFedFrom(s, in.From.Origin.Place) || len(s.Sources) > 1 {
		return false
	}
	found := s.Offered.With(s.Newest.Revision)
	return !found.Is(expected) && !found.Displaces(expected) && len(expected.Later.Questions(found)) == 0
}

// adopt takes the first revision that is known to be the latest. While an expected image is missing, the commit with
// that image may still be on its way, so adopt takes each later revision too. A target that is pinned, or whose chart
// is in a registry, is changed through its spec, so it takes its parent's revision.
func (l *latest) adopt(in *Input, own Newest, stage change.Stage) {
	hasImages, showsImage := len(in.Want.Images) > 0, false
	if l.isAdopted && hasImages {
		below := in.Around.Below()
		showsImage, l.hasLackedImage = below.ShowsImage, l.hasLackedImage || below.LacksImage
		l.isFinal = l.isFinal || showsImage && !l.hasLackedImage && stage == change.Applied
	}
	if l.isAdopted && (!hasImages || l.isFinal) || in.State.Stale.Reason == verdict.Loading {
		return
	}
	const unasked = "its source cannot be refreshed"
	s, above := in.State, readParents(in)
	isRefreshing := s.Poller != nil && s.Poller.IsOpen // a state has no faults meanwhile
	switch {
	case l.hasOldError && showsImage: // the image is there, so the commit that does not render may be a change of config
		l.hasOldError, l.isAdopted = false, false
	case !failsToRender(s) && !isRefreshing:
		l.hasOldError = false
	}
	take := func(newest Newest) {
		// Only the image can show that a revision from before the wait is the change. Until the image appears, that
		// revision is not adopted, so its faults do not end the wait.
		if hasImages && newest.IsOld && !showsImage && newest.Text != l.revision.Text {
			newest.Text = ""
		}
		if !l.isAdopted || newest.Text != l.revision.Text {
			l.isAdopted, l.revision = true, in.Want.Revision.Adopt(newest.Text, in.Now)
		}
		l.doubtAbove = above.Doubt
	}
	switch {
	case s.Newest.CarriesChanges && hasRefreshedLatest(in):
		take(own)
	case in.isUnanswered() || !s.Newest.CarriesChanges && above.AwaitsNewest:
	case hasImages && l.hasOldError && s.Newest.CarriesChanges:
		take(Newest{IsOld: true})
	case !s.Newest.CarriesChanges && above.Newest.Text != "":
		take(above.Newest)
	case hasRefreshedLatest(in):
		take(own)
	case l.isAdopted:
	case in.Reports == deploy.RelayedRevisions:
		take(Newest{})
		if in.answer.IsRefused {
			l.doubt = "its generators cannot be refreshed"
		}
	case s.Poller != nil && !in.answer.IsRefused, s.Poller == nil && (troubleOf(s) != "" || above.IsRefreshing):
	case hasImages:
		take(Newest{})
		l.doubt = unasked
	case s.Poller == nil && s.Applied.ID != "":
		take(Newest{Text: s.Offered.With(s.Applied.Revision).Exact()})
		l.doubt = unasked
	}
}

// gaps returns a gap if the change may be in a source that could not be refreshed, such as an ExternalArtifact, or in a
// commit that a parent has failed to apply. There is no gap if an expected image arrived during the wait, since that
// shows the change to be live.
func (l *latest) gaps(up *upstream) []verdict.Gap {
	doubt := l.doubt
	if doubt == "" && up.through.Name == "" { // a parent that is on the path is waited for
		doubt = l.doubtAbove
	}
	if doubt == "" && up.unasked.Name != "" {
		doubt = up.unasked.String() + ", which applies its spec, cannot be refreshed"
	}
	if doubt == "" || l.hasLackedImage {
		return nil
	}
	return []verdict.Gap{verdict.Gapf(verdict.EmptyExpectation, "%s, so what is live may be from before your change; give expect-revision", doubt)}
}

// hasRefreshedLatest reports whether the latest revision is expected, and a refresh by this wait has found it.
func hasRefreshedLatest(in *Input) bool {
	return in.Want.Revision.IsLatest && isNewestFresh(in)
}

// isNewestFresh reports whether State.Newest is the result of a refresh that this wait has requested.
func isNewestFresh(in *Input) bool {
	newest, askedAt := &in.State.Newest, in.answer.AskedAt
	return !askedAt.IsZero() && newest.Revision.Text != "" && (newest.LookedAt.IsZero() || !newest.LookedAt.Before(askedAt.Truncate(time.Second)))
}

// readParents combines what the object's parents report about their latest revisions. The first parent that has a
// revision, or is going to have one, decides.
func readParents(in *Input) (above Standing) {
	if !in.IsTarget && !in.From.IsUpstream() {
		return above
	}
	for _, edge := range in.State.Upstream {
		if edge.Relation != deploy.AppliedBy {
			continue
		}
		answer := in.Around.Upstream(edge)
		above.IsRefreshing, above.Doubt = above.IsRefreshing || answer.IsRefreshing || answer.To == Link{}, cmp.Or(above.Doubt, answer.Doubt)
		if !above.AwaitsNewest && above.Newest.Text == "" {
			above.Newest, above.AwaitsNewest = answer.Newest, answer.AwaitsNewest || answer.To == Link{}
		}
	}
	return above
}

// offerNewest fills in the part of a parent's Standing that readParents reads. With no expect-revision, the push may
// have been to the parent's source. So the child is not refreshed until the parent has applied what its own refresh
// found, or has turned out to be stuck or failing.
func (h *History) offerNewest(in *Input, p *Position) {
	s, answer := in.State, &p.Standing
	phase, isListed := listedPhase(in)
	if !in.IsLatest || in.From.Edge.IfListed && !isListed {
		return
	}
	above := readParents(in)
	answer.Doubt = above.Doubt
	doubt := func(why string) {
		answer.Doubt = fmt.Sprintf("%s, which applies the spec of %s, %s", in.From.Edge.To, in.From.Edge.Applies, why)
	}
	isStuck := s.Suspended || slices.ContainsFunc(s.Holds, func(hold deploy.Hold) bool { return hold.Reason.IsSet() })
	switch {
	case !s.Newest.CarriesChanges:
		answer.Newest, answer.AwaitsNewest = above.Newest, above.AwaitsNewest
		answer.IsRefreshRefused = in.Reports == deploy.RelayedRevisions && in.answer.IsRefused && !s.Poller.ListsFolders
	case isNewestFresh(in):
		answer.Newest = h.newest(in)
	case in.isUnanswered() || s.Poller != nil && !in.answer.IsRefused && troubleOf(s) == "":
		answer.AwaitsNewest, answer.IsRefreshing = true, answer.IsRefreshing || in.Want.Revision.IsLatest
		return
	default:
		answer.AwaitsNewest = troubleOf(s) != "" && len(in.Want.Images) == 0
		doubt(cmp.Or(troubleOf(s), "cannot be refreshed"))
		return
	}
	switch {
	case !p.Behind.Reason.IsSet() && phase <= change.Partial && !cannotRender(s):
	case isStuck || len(s.Faults) > 0 && !p.Behind.Reason.IsSet():
		doubt(cmp.Or(troubleOf(s), "has not applied its latest revision"))
	case in.Want.Revision.IsLatest:
		answer.IsRefreshing = true
	}
}

// describeLatest words the verdict on an object that has yet to learn what the latest revision is.
func (p *Position) describeLatest(in *Input, up *upstream) {
	if !in.Want.Revision.IsLatest || p.Stage != change.Awaited || p.Behind.Reason == verdict.Loading || up.waiting.Reason.IsSet() {
		return
	}
	switch {
	case up.looking.Name != "":
		p.Verdict = verdict.Pendingf(verdict.AwaitingChange, "%s, which applies its spec, has yet to look at its repository and apply that", up.looking)
	case in.isUnanswered():
		p.Verdict = unanswered(in)
	case in.State.Lag.Reason.IsSet() && !p.Behind.Reason.IsSet():
		p.Verdict = in.State.Lag
	case !in.State.Newest.CarriesChanges && !p.Behind.Reason.IsSet():
		p.Verdict = verdict.Pendingf(verdict.AwaitingChange, "the latest revision of what applies its spec is not known yet")
	case !p.Behind.Reason.IsSet():
		p.Verdict = verdict.Pendingf(verdict.AwaitingChange, "the latest revision of its source is not known yet")
	default:
		return
	}
	if up.trouble != "" {
		p.Verdict.Message += "; " + up.trouble
	}
}
