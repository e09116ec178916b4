// Package track follows the expected change through one deployer. It takes the deployer's State and the reports of its
// neighbours. It works out how far the change has come, which change caused each fault, and what to pass on to the
// neighbours.
package track

import (
	"fmt"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Input is everything that one judgement of a deployer depends on.
type Input struct {
	State   *deploy.State
	Reports deploy.Reports
	// Want is the wait's expectation. Locate decides whether this object must have the expected revision itself.
	Want change.Expectation
	// From is the link from the object that led to this object. It is the zero value for a target.
	From     Link
	IsTarget bool
	Around   Neighbours
	// FollowsDependencies says that a dependency which the controller is waiting for may be followed to its pods.
	FollowsDependencies bool
	// ImageIsNowhere says that no object of the wait uses the repository of an expected image yet.
	ImageIsNowhere bool
	// Refresh is the refresh input. IsLatest says that refresh is set and expect-revision is not.
	Refresh, IsLatest bool
	// IsSearched is Position.SearchesUpstream of the downstream object that led to this object.
	IsSearched bool
	// WaitBegan and Now are by the API server's clock.
	WaitBegan, Now time.Time

	answer Answer
}

func (in *Input) byImage() bool { return !in.Want.Revision.IsSet() && len(in.Want.Images) > 0 }

// IsUpstream reports whether the link leads to an upstream object: a parent or a dependency.
func (l Link) IsUpstream() bool { return l.Edge.Relation != deploy.Manages }

// Link is what an object passes to a child or to an upstream object.
type Link struct {
	Origin   Origin
	Delivery change.Delivery
	// Edge is set if the link leads to an upstream object.
	Edge deploy.Edge
	// Revision replaces the wait's expected revision if the wait expects change.Latest.
	Revision change.ExpectedRevision
	// StandIn is as in change.Expectation.
	StandIn string
	// Presumed is the target's own place. It is set only while no object has seen the revision.
	Presumed change.Place
}

// Neighbours tells a deployer about its children, its upstream objects and its poller. Calling a method subscribes the
// deployer, which is then judged again when the result changes.
type Neighbours interface {
	// Upstream returns the last answer of the object that an edge leads to. It is the zero value if there is none yet.
	Upstream(deploy.Edge) Standing
	Below() Below
	// Asked returns the result of the refresh requests to a poller.
	Asked(*deploy.Poller) Answer
}

// Below is the combined state of a deployer's children.
type Below struct {
	// Stage is the lowest stage of the required children. Ready says that there are required children, and that they
	// all pass.
	Stage change.Stage
	Ready bool
	// ShowsImage says that a child has an expected image. LacksImage says that the children use an expected image's
	// repository, but do not have that image.
	ShowsImage, LacksImage bool
	// Origin is the Origin of the first child that has seen the expected revision.
	Origin Origin
	// HarmlessCause explains a controller's unhealthy summary by a cause that does not hold up the wait. HasOtherCause
	// says that another child may be a cause too.
	HarmlessCause string
	HasOtherCause bool
}

// History is what is kept about a deployer between judgements. The zero value has seen nothing.
type History struct {
	// own, below and above are where the object itself, its children and its upstream objects got the revision from.
	// They are kept because a source can move on to a later revision.
	own, below, above Origin
	work              work
	latest            latest
	// first is the revision that the controller had last worked on when the wait began. It is kept only under
	// change.Latest.
	first *change.Revision
	// expected is the text of the revision that the other fields refer to. It changes only under change.Latest.
	expected string
}

// Position is where the change stands at one deployer.
type Position struct {
	change.Observation
	// Want is the part of the expectation that the object itself must meet.
	Want change.Expectation
	// Expected is the wait's revision, or the revision that has been adopted for change.Latest.
	Expected change.ExpectedRevision
	// Gaps say why the adopted revision may not include the user's change.
	Gaps []verdict.Gap
	// Behind is set while the object's status does not reflect its current spec and sources.
	Behind verdict.Verdict
	// Follows says that the object's children are to be judged. HooksCount says that its hooks belong to the expected
	// change.
	Follows, HooksCount bool
	// Unfinished says that the controller has yet to finish applying the expected revision, whatever the conditions
	// say.
	Unfinished bool
	// Fault is an error that the expected change has caused. If there is none, Other is the controller's first other
	// error.
	Fault *Fault
	Other OtherFault
	// Hold is what keeps the change from continuing. Counts says that the hold blocks the change's next step, and that
	// no controller above is about to apply something that may end the hold.
	Hold struct {
		deploy.Hold
		Counts bool
	}
	// IsRelayed says that the object has the expected revision only through its spec, or through what it manages.
	IsRelayed bool
	// AwaitsImage says that a workload below the object has yet to get the expected image.
	AwaitsImage bool
	// Upstream are the links to the objects that must be judged before this object. Standing is this object's answer if
	// it is an upstream object itself.
	Upstream []Link
	Standing Standing
	// LacksChange says that the object's poller has yet to see the change. Asks says that a refresh is to be requested.
	LacksChange, Asks bool
	// SearchesUpstream says that the upstream objects are to be refreshed too, whichever place they are fed from.
	SearchesUpstream bool
	// Unanswered is set while the object may not pass because its poller has not answered.
	Unanswered verdict.Verdict
	// Questions are for git. The object has to be judged again when they are answered.
	Questions []change.Question

	origin Origin
	// below is the origin and the revision that the object passes to its children.
	below Link
	// delivered is the Delivery for a child that the controller has finished applying. applying is for any other child.
	delivered, applying change.Delivery
}

// LinkTo returns the link to a child, given how far the deployer has got with applying that child.
func (p *Position) LinkTo(phase change.Phase) Link {
	link := p.below
	if link.Delivery = p.delivered; phase != change.Delivered {
		link.Delivery = p.applying.Join(change.Delivery{Phase: phase})
	}
	return link
}

// Locate says where the change stands. The tracker is the object's own.
func (h *History) Locate(in *Input, tracker *change.Tracker) *Position {
	s := in.State
	in.readAnswer()
	latest := in.Want.Revision
	in.Want.Revision = h.expect(in, tracker)
	p := &Position{Want: in.Want, Expected: in.Want.Revision, Questions: h.questions(in)}
	if len(p.Questions) == 0 {
		h.forgetEarlierSource(in, tracker)
		h.findOrigin(in)
	}
	p.origin = h.origin(in)
	p.below = Link{Origin: p.origin, Revision: p.Expected}
	if latest.IsLatest && in.Reports == deploy.RelayedRevisions { // each of its children may have a source of its own
		p.below = Link{Origin: Origin{Where: Sought}, Revision: latest}
	}
	up := readUpstream(in, p.origin, standIn(in))
	p.Gaps = h.latest.gaps(&up)
	p.Upstream, p.Want.StandIn = up.links, in.From.StandIn
	if !h.needsRevision(in, p.origin) {
		p.Want.Revision = change.ExpectedRevision{}
	}
	if len(p.Questions) > 0 {
		p.await(verdict.Pendingf(verdict.AwaitingChange, "asking git whether commit %.7s contains %s", p.Questions[0].Commit, in.Want.Revision))
		return p
	}

	p.Behind = behind(in, p.Want.Revision.IsSet())
	if generatesFromChange(in, p.origin) && in.isUnanswered() && p.Behind.Reason != verdict.Loading {
		p.Behind = unanswered(in)
	}
	above := in.From.Delivery.Join(up.delivery)
	p.observe(in, tracker, &up)
	p.describeLatest(in, &up)
	if in.From.IsUpstream() {
		p.Standing.OnPath = h.isOnPath(in, p.origin, &up)
		if !p.Standing.OnPath {
			above.Phase = change.Outstanding
		}
	}
	h.work.observe(in, p, above, !up.waiting.Reason.IsSet())

	wanted := tracker.Wanted(p.Want)
	arrival := arrivalAt(in, p, above, wanted)
	p.blame(in, arrival, up.mayBring)
	p.findHold(in, arrival, tracker.Holds())
	p.HooksCount = !s.Overtaken
	if wanted.IsSet() && s.Attempted.ID != "" {
		p.HooksCount = wanted.Is(&s.Attempted)
	}
	p.Follows = p.Follows && !p.Behind.Reason.IsSet()
	h.planRefresh(in, p, &up, tracker.Holds())
	if in.From.IsUpstream() {
		h.offerNewest(in, p)
		h.setStanding(in, p, &up, wanted, tracker.Holds())
	}
	return p
}

// await sets the stage to Awaited, in which neither the object nor its children are judged.
func (p *Position) await(why verdict.Verdict) {
	p.Stage, p.Verdict, p.Follows, p.Arrived, p.Later = change.Awaited, why, false, "", ""
	p.Items = []string{change.RevisionItem}
}

// behind says why the status does not reflect the object's current spec and sources. It is the zero value if it does.
func behind(in *Input, needsRevision bool) verdict.Verdict {
	s := in.State
	switch {
	case s.Stale.Reason == verdict.Loading:
		return s.Stale
	case s.Suspended && in.From.IsUpstream():
		// Suspending an object raises its metadata.generation, and the controller may never observe that generation.
		return verdict.Verdict{}
	case s.Stale.Reason.IsSet() || needsRevision:
		return s.Stale
	}
	return s.Lag
}

// observe finds the stage, apart from faults.
func (p *Position) observe(in *Input, tracker *change.Tracker, up *upstream) {
	s, expected := in.State, in.Want.Revision
	// A target that does not need the revision itself takes it from the object that applies its spec.
	takesFromParent := in.IsTarget && p.origin.Where == Above && !p.Want.Revision.IsSet()
	if p.Behind.Reason.IsSet() && (p.Want.Revision.IsSet() || takesFromParent) {
		p.await(p.Behind)
	} else {
		p.Want.IsOffered = p.Want.Revision.IsSet() && s.Offered.Match(p.Want.Revision) == p.Want.Revision.Text
		p.Observation = tracker.Observe(p.Want, &s.Report)
		p.Follows = p.Stage != change.Awaited && p.Stage != change.Replaced
		p.adviseOnWaiting(in)
	}
	switch {
	case p.Stage == change.Replaced:
	case up.lost.Reason == verdict.RolledBack || up.lost.Reason.IsSet() && !p.Want.Revision.IsSet():
		p.await(verdict.Failedf(up.lost.Reason, "%s", up.lost.Message).WithAdvice(up.lost.Advice))
		p.Stage = change.Replaced
	case up.waiting.Reason.IsSet():
		p.await(up.waiting)
	case expected.IsLatest && in.Reports == deploy.RelayedRevisions && !in.From.IsUpstream():
		p.await(verdict.Verdict{Reason: verdict.AwaitingChange})
	case p.origin.Where == Sought && in.Reports == deploy.RelayedRevisions:
		p.await(verdict.Pendingf(verdict.AwaitingOthers, "nothing that it manages has seen %s yet", expected))
		p.Follows = true
	case takesFromParent && p.Stage != change.Awaited:
		p.Stage, p.Arrived = change.Applied, fmt.Sprintf("%s, through %s,", expected, up.through)
		p.Items, p.Shown = append(p.Items, change.RevisionItem), append(p.Shown, change.RevisionItem)
		p.IsRelayed = true
	case p.origin.Where == Found && in.Reports == deploy.RelayedRevisions && in.IsTarget:
		p.Stage, p.Arrived, p.IsRelayed = change.Applied, expected.String(), true
	}
	if p.Stage == change.Awaited && up.trouble != "" {
		p.Verdict.Message += "; " + up.trouble
	}
	p.Unfinished = expected.IsSet() && p.Stage == change.Applied && s.Work.Phase != change.Delivered && in.Reports >= deploy.Revisions
}

// adviseOnWaiting replaces the tracker's advice, which is for a target whose source lacks the revision.
func (p *Position) adviseOnWaiting(in *Input) {
	expected := p.Want.Revision
	if p.Stage != change.Awaited || !expected.IsSet() {
		return
	}
	var advice string
	switch {
	case in.State.Offered.Is(expected):
		p.Verdict.Advice = ""
		return
	case in.From.Edge.Relation == deploy.AppliedBy:
		advice = "it applies the spec of " + in.From.Edge.Applies.String()
	case !in.IsTarget && p.origin.Where != Sought:
		advice = "it is fed from the same place as the target"
	default:
		return
	}
	p.Verdict.Advice = advice + ", and looks at the repository on its own schedule: set refresh, or leave it out with exclude" +
		expected.Later.Advice()
}
