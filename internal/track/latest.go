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

// A wait with refresh and no expect-revision expects change.Latest, which no revision matches. The target has its source
// look, and adopts what that then has. From there on the wait goes as if that revision had been given.

// latest is the revision that an object has adopted.
type latest struct {
	isAdopted bool
	// revision is not set if there is none to be had, so that the wait goes by the images alone.
	revision change.ExpectedRevision
	// isFinal is set if the revision has come with the expected image, and hasLackedImage if the image has been awaited.
	isFinal, hasLackedImage bool
	// doubt says why the change may not have been looked for in the object's own source, and doubtAbove in its parent's.
	doubt, doubtAbove string
	// overtaken is the revision that the object was told to have, if it has adopted a later one of the same place.
	overtaken string
}

// Newest is a source's latest revision, as a refresh has shown it.
type Newest struct {
	Text string
	// IsOld says that the controller had begun on it before the wait.
	IsOld bool
}

// adopts reports whether it is for this object to say what the latest revision is. That is so for a target, and for each
// child of a target that has no source, such as the Applications of an ApplicationSet.
func adopts(in *Input) bool {
	return in.Want.Revision.IsLatest && !in.From.IsUpstream() && in.Reports >= deploy.Revisions
}

// expect returns the revision that is asked of the object and of all that it leads to. It starts over with an object
// whose expected revision has changed.
func (h *History) expect(in *Input, tracker *change.Tracker) change.ExpectedRevision {
	expected, l := in.Want.Revision, &h.latest
	if h.first == nil && in.IsLatest && in.State.Stale.Reason != verdict.Loading {
		first := in.State.Attempted.Revision
		h.first = &first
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

// isOvertaken reports whether someone has pushed between the target's look at its place and this object's. Where git
// can tell what that commit is to the expected one, its word counts instead.
func isOvertaken(in *Input) bool {
	s, expected := in.State, in.Want.Revision
	hasLookedSince := !expected.AdoptedAt.IsZero() && isFresh(in) && !in.answer.AskedAt.Before(expected.AdoptedAt)
	if !hasLookedSince || !isFedFrom(s, in.From.Origin.Place) || len(s.Sources) > 1 {
		return false
	}
	found := s.Offered.With(s.Newest.Revision)
	return !found.Is(expected) && !found.Displaces(expected) && len(expected.Later.Questions(found)) == 0
}

// adopt takes the first revision that is known to be the latest. While an expected image has not come, the commit with
// that image may still be on its way, so it takes each later one too.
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
	const unasked = "its source cannot be asked to look"
	s, above := in.State, askAbove(in)
	take := func(newest Newest) {
		// Only the image can show that a revision from before the wait is the change. Until it does, its faults end nothing.
		if hasImages && newest.IsOld && !showsImage && newest.Text != l.revision.Text {
			newest.Text = ""
		}
		if !l.isAdopted || newest.Text != l.revision.Text {
			l.isAdopted, l.revision = true, in.Want.Revision.Become(newest.Text, in.Now)
		}
		l.doubtAbove = above.Doubt
	}
	switch {
	case s.Newest.CarriesChanges && hasLooked(in):
		take(own)
	case in.isUnanswered() || !s.Newest.CarriesChanges && above.AwaitsNewest:
	case !s.Newest.CarriesChanges && above.Newest.Text != "":
		take(above.Newest)
	case hasLooked(in):
		take(own)
	case l.isAdopted:
	case in.Reports == deploy.RelayedRevisions:
		take(Newest{})
		if in.answer.IsRefused {
			l.doubt = "its generators cannot be asked to look"
		}
	case s.Poller != nil && !in.answer.IsRefused, s.Poller == nil && (troubleOf(s) != "" || above.IsLooking):
	case hasImages:
		take(Newest{})
		l.doubt = unasked
	case s.Poller == nil && s.Applied.ID != "":
		take(Newest{Text: s.Offered.With(s.Applied.Revision).Exact()})
		l.doubt = unasked
	}
}

// gaps says if the change may be in a source that has not been seen. An image that has come during the wait settles that.
func (l *latest) gaps(up *upstream) []verdict.Gap {
	doubt := l.doubt
	if doubt == "" && up.through.Name == "" { // a parent that is on the path is waited for
		doubt = l.doubtAbove
	}
	if doubt == "" && up.unasked.Name != "" {
		doubt = up.unasked.String() + ", which applies its spec, cannot be asked to look"
	}
	if doubt == "" || l.hasLackedImage {
		return nil
	}
	return []verdict.Gap{verdict.Gapf(verdict.EmptyExpectation, "%s, so what is live may be from before your change; give expect-revision", doubt)}
}

// hasLooked reports whether the source's newest revision is wanted, and is the result of a request of this wait.
func hasLooked(in *Input) bool {
	return in.Want.Revision.IsLatest && isFresh(in)
}

func isFresh(in *Input) bool {
	newest, askedAt := &in.State.Newest, in.answer.AskedAt
	return !askedAt.IsZero() && newest.Revision.Text != "" && (newest.LookedAt.IsZero() || !newest.LookedAt.Before(askedAt.Truncate(time.Second)))
}

// askAbove joins what the objects that apply the spec say of their latest revisions. The first one that has any counts.
func askAbove(in *Input) (above Standing) {
	if !in.IsTarget && !in.From.IsUpstream() {
		return above
	}
	for _, edge := range in.State.Upstream {
		if edge.Relation != deploy.AppliedBy {
			continue
		}
		answer := in.Around.Upstream(edge)
		above.IsLooking, above.Doubt = above.IsLooking || answer.IsLooking || answer.To == Link{}, cmp.Or(above.Doubt, answer.Doubt)
		if !above.AwaitsNewest && above.Newest.Text == "" {
			above.Newest, above.AwaitsNewest = answer.Newest, answer.AwaitsNewest || answer.To == Link{}
		}
	}
	return above
}

// offerNewest gives an upstream object's answer to askAbove. With no revision named, the push may have been to its source,
// so the object after it is not asked to look until this one has applied what it has found, or is seen not to.
func (h *History) offerNewest(in *Input, p *Position) {
	s, answer := in.State, &p.Standing
	phase, isListed := listing(in)
	if !in.IsLatest || in.From.Edge.IfListed && !isListed {
		return
	}
	above := askAbove(in)
	answer.Doubt = above.Doubt
	doubt := func(why string) {
		answer.Doubt = fmt.Sprintf("%s, which applies the spec of %s, %s", in.From.Edge.To, in.From.Edge.Applies, why)
	}
	isStuck := s.Suspended || slices.ContainsFunc(s.Holds, func(hold deploy.Hold) bool { return hold.Reason.IsSet() })
	switch {
	case !s.Newest.CarriesChanges:
		answer.Newest, answer.AwaitsNewest = above.Newest, above.AwaitsNewest
		answer.IsUnasked = in.Reports == deploy.RelayedRevisions && in.answer.IsRefused && !s.Poller.ListsFolders
	case isFresh(in):
		answer.Newest = h.newest(in)
	case in.isUnanswered() || s.Poller != nil && !in.answer.IsRefused && troubleOf(s) == "":
		answer.AwaitsNewest, answer.IsLooking = true, answer.IsLooking || in.Want.Revision.IsLatest
		return
	default:
		answer.AwaitsNewest = troubleOf(s) != "" && len(in.Want.Images) == 0
		doubt(cmp.Or(troubleOf(s), "cannot be asked to look"))
		return
	}
	switch {
	case !p.Behind.Reason.IsSet() && phase <= change.Partial && !cannotRender(s):
	case isStuck || len(s.Faults) > 0 && !p.Behind.Reason.IsSet():
		doubt(cmp.Or(troubleOf(s), "has not applied its latest revision"))
	case in.Want.Revision.IsLatest:
		answer.IsLooking = true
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
	case !in.State.Newest.CarriesChanges && !p.Behind.Reason.IsSet():
		p.Verdict = verdict.Pendingf(verdict.AwaitingChange, "the latest revision of what applies its spec is not known yet")
	case !p.Behind.Reason.IsSet():
		p.Verdict = verdict.Pendingf(verdict.AwaitingChange, "the latest revision of its source is not known yet")
	}
	if up.trouble != "" {
		p.Verdict.Message += "; " + up.trouble
	}
}
