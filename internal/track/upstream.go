package track

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Standing is an upstream object's answer to the one after it.
type Standing struct {
	// To is the link that it answers. An answer to an earlier one says nothing.
	To Link
	// Origin is where it, or something upstream of it, has seen the expected revision.
	Origin Origin
	// OnPath says that the change comes through it, and Delivery how far it has come with that.
	OnPath   bool
	Delivery change.Delivery
	// Lost is set if it has had the change, and now has another version.
	Lost Remark
	// Trouble is its error, while it is not known to be on the path.
	Trouble string
	// MayBring says that it, or what applies its spec, is fed from the link's Presumed place and may yet see the revision there.
	MayBring bool
	// IsLooking says that it, or something upstream of it, has yet to answer a request to look, or to act on the answer.
	IsLooking bool
	// Newest is the revision for a target to adopt, and AwaitsNewest says that there is going to be one.
	Newest       Newest
	AwaitsNewest bool
	// Doubt says why a push to its source, or to one upstream of it, may have gone unseen.
	Doubt string
	// IsUnasked marks an ApplicationSet that could not be asked to look. It shows no revision, so it cannot be waited for.
	IsUnasked bool
}

// Remark is a reason with its words.
type Remark struct {
	Reason          verdict.Reason
	Message, Advice string
}

// upstream is what all the objects upstream of one say together.
type upstream struct {
	links    []Link
	delivery change.Delivery
	// through is an object on the path that applies the spec.
	through object.Ref
	// waiting is set while one of them lacks the change, or has not answered.
	waiting verdict.Verdict
	lost    Remark
	trouble string
	// mayBring names an object that applies the spec, and may be about to see a revision that nothing has seen yet.
	mayBring object.Ref
	// looking names an object whose Standing has IsLooking, and unasked one whose Standing has IsUnasked.
	looking, unasked object.Ref
}

// readUpstream makes the links to the objects upstream, and reads their answers. Only a target and what is upstream of it
// ask, since a child has its answer from its parent. A dependency that the controller is waiting for is followed in any case.
func readUpstream(in *Input, origin Origin, standIn string) (up upstream) {
	asks := asksUpstream(in, origin)
	for _, edge := range in.State.Upstream { // those that apply a spec come first
		link := Link{Origin: origin, Revision: in.Want.Revision, Edge: edge, StandIn: standIn, Presumed: in.From.Presumed}
		if in.IsTarget && origin.Where == Sought && len(in.State.Sources) > 0 {
			link.Presumed = in.State.Sources[len(in.State.Sources)-1].Place // of a chart and its values, the values come last
		}
		if edge.Relation == deploy.DependsOn {
			// The spec that is still to come may drop the dependency.
			link.Delivery.Phase = max(in.From.Delivery.Phase, up.delivery.Phase)
			link.Edge.Awaited = edge.Awaited && in.FollowsDependencies
		}
		// A dependency that is not awaited has had its own dependencies' work.
		asksThis := asks && (edge.Relation == deploy.AppliedBy || origin.isKnown() && (edge.Awaited || in.From.Edge.Relation != deploy.DependsOn))
		if asksThis || link.Edge.Awaited {
			up.links = append(up.links, link)
		}
		if asksThis {
			up.add(link, in.Around.Upstream(edge), in.Want.Revision)
		}
	}
	return up
}

func asksUpstream(in *Input, origin Origin) bool {
	switch edge := in.From.Edge; {
	case !in.IsTarget && !in.From.IsUpstream():
		return false
	case in.IsLatest && !in.Want.Revision.IsSet(): // one of them may yet bring a revision to adopt
		return edge.Relation != deploy.DependsOn
	case origin.Where == Sought:
		return in.Want.Revision.IsCommit() && edge.Relation != deploy.DependsOn
	case edge.Relation == deploy.DependsOn && !edge.Awaited:
		return isFedFrom(in.State, origin.Place)
	}
	return origin.Place != change.Place{}
}

func (up *upstream) add(link Link, answer Standing, expected change.ExpectedRevision) {
	subject := link.Edge.To.String() + ", which it depends on,"
	if link.Edge.Relation == deploy.AppliedBy {
		subject = link.Edge.To.String() + ", which applies its spec,"
	}
	if answer.IsLooking {
		up.looking = link.Edge.To
	}
	if answer.IsUnasked {
		up.unasked = link.Edge.To
	}
	switch {
	case answer.To != link:
		up.delivery.Phase, up.waiting = change.Outstanding, lookup.Reading("upstream objects")
		return
	case !answer.OnPath:
		if up.trouble == "" && answer.Trouble != "" {
			up.trouble = subject + " " + answer.Trouble
		}
		if answer.MayBring {
			up.mayBring = link.Edge.To
		}
		return
	case link.Edge.Relation == deploy.AppliedBy:
		up.through = cmp.Or(up.through, link.Edge.To)
	}
	up.delivery = up.delivery.Join(answer.Delivery)
	if answer.Delivery.Phase != change.Delivered && !up.waiting.Reason.IsSet() {
		up.waiting = verdict.Pendingf(verdict.AwaitingOthers, "%s has not applied %s", subject, expected)
	}
	if answer.Lost.Reason.IsSet() && link.Edge.Relation == deploy.AppliedBy && !up.lost.Reason.IsSet() {
		up.lost = answer.Lost
		up.lost.Message = link.Edge.To.String() + ": " + up.lost.Message
	}
}

// listing returns how far an upstream object has come with the spec that it applies for the one after it.
func listing(in *Input) (phase change.Phase, listed bool) {
	m, applies := &in.State.Manages, in.From.Edge.Applies
	for _, list := range [][]custom.Managed{m.Listed, m.Required} {
		if i := slices.IndexFunc(list, func(entry custom.Managed) bool { return entry.Ref().Is(applies) }); i >= 0 {
			return list[i].Phase, true
		}
	}
	return in.State.Work.Phase, false
}

// isOnPath reports whether the change comes through an upstream object: it is fed from the change's place, or it gets its
// spec from an object that is.
func (h *History) isOnPath(in *Input, origin Origin, up *upstream) bool {
	if in.From.Edge.IfListed {
		if _, listed := listing(in); !listed {
			return false
		}
	}
	return origin.isKnown() && (h.needsRevision(in, origin) || isFedFrom(in.State, origin.Place) || up.through.Name != "")
}

// answer gives an upstream object's Standing. It need not be ready: it has done its part once it has applied the change.
// Unless the controller after it is waiting for it, nothing else of it is judged.
func (h *History) answer(in *Input, p *Position, up *upstream, wanted change.Wanted, hasHad bool) {
	s := in.State
	if p.Behind.Reason == verdict.Loading || up.waiting.Reason == verdict.Loading {
		p.await(lookup.Reading("sources"))
		p.Standing = Standing{}
		return
	}
	p.Follows = p.Follows && in.From.Edge.Awaited
	p.Standing.To = in.From
	phase, listed := listing(in)
	if !p.Standing.OnPath {
		if p.origin.Where == Sought && (listed || !in.From.Edge.IfListed) {
			p.Standing.Trouble = troubleOf(s)
			hasBrought := in.Want.Revision.IsLatest && !in.answer.AskedAt.IsZero() && !p.Standing.IsLooking
			p.Standing.MayBring = p.Standing.Trouble == "" && !hasBrought && (isFedFrom(s, in.From.Presumed) || up.mayBring.Name != "")
		}
		return
	}
	p.Standing.Origin = cmp.Or(h.Seen(), h.above)
	if p.Stage == change.Replaced && p.Verdict.State == verdict.Failed {
		p.Standing.Lost = Remark{p.Verdict.Reason, p.Verdict.Message, p.Verdict.Advice}
	}

	var passedOn bool
	switch {
	case p.Standing.Lost.Reason.IsSet():
		passedOn = true
	case p.Behind.Reason.IsSet() || up.waiting.Reason.IsSet():
	case !wanted.IsSet():
		passedOn = phase <= change.Partial && !cannotRender(s)
	case s.Suspended && wanted.Is(&s.Applied):
		passedOn = true
	case phase == change.Partial && s.Offered.Is(wanted.ExpectedRevision):
		passedOn = true
	default:
		// Once it has had the revision, its work on another one is no matter, unless it may have had that under an earlier spec.
		hadItWhole := up.through.Name == "" || !h.work.done.IsZero()
		passedOn = hasHad && (phase <= change.Partial || !wanted.Is(&s.Attempted) && hadItWhole)
	}
	if passedOn {
		p.Standing.Delivery = p.LinkTo(min(phase, change.Partial)).Delivery
		p.Standing.Delivery.Phase = change.Delivered
		return
	}
	p.Standing.Delivery.Phase = change.Outstanding
	if p.Stage == change.Unrelated || p.Stage == change.Applied {
		p.Stage, p.Verdict = change.Applying, p.Behind
		if !p.Behind.Reason.IsSet() {
			p.Verdict = verdict.Pendingf(verdict.RollingOut, "it has yet to finish applying what it manages")
		}
	}
}

// cannotRender reports whether an object does not know what it has to apply, so that its list may be of an earlier spec.
func cannotRender(s *deploy.State) bool {
	return slices.ContainsFunc(s.Faults, func(f deploy.Fault) bool { return f.Of == change.OfBranch }) ||
		!s.Suspended && slices.ContainsFunc(s.Holds, func(h deploy.Hold) bool { return h.Reason.IsSet() && h.Blocks == deploy.AllWork })
}

// troubleOf names an object's first error, or else what it is stuck on.
func troubleOf(s *deploy.State) string {
	if len(s.Faults) > 0 {
		return fmt.Sprintf("has %s: %s", s.Faults[0].Reason, s.Faults[0].Message)
	}
	for _, hold := range s.Holds {
		if hold.Reason.IsSet() && hold.Blocks&deploy.Fetching != 0 {
			return "is held up: " + hold.Message
		}
	}
	return ""
}
