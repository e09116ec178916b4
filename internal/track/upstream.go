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

// Standing is what an upstream object reports to the downstream object that led to it.
type Standing struct {
	// To is the link that this Standing answers. An answer to an earlier link is ignored.
	To Link
	// Origin is where the object, or an object upstream of it, has seen the expected revision.
	Origin Origin
	// OnPath says that the change comes through the object. Delivery says how far the object has got with applying it.
	OnPath   bool
	Delivery change.Delivery
	// Lost is set if the object had the change, and now has another version.
	Lost Remark
	// Trouble is the object's error. It is set only while the object is not known to be on the path.
	Trouble string
	// MayDeliver says that the object or its parent is fed from the link's Presumed place, and may yet see the revision
	// there.
	MayDeliver bool
	// IsRefreshing says that the object, or an object upstream of it, has yet to answer a refresh or to apply what it
	// found.
	IsRefreshing bool
	// Newest is the revision for a target to adopt. AwaitsNewest says that such a revision is still to come.
	Newest       Newest
	AwaitsNewest bool
	// Doubt says why a push to the object's source, or to a source further upstream, may have been missed.
	Doubt string
	// IsRefreshRefused marks an ApplicationSet that could not be refreshed. It reports no revision, so it cannot be
	// waited for.
	IsRefreshRefused bool
}

// Remark is a reason with its message and advice.
type Remark struct {
	Reason          verdict.Reason
	Message, Advice string
}

// upstream combines the Standings of all of an object's parents and dependencies.
type upstream struct {
	links    []Link
	delivery change.Delivery
	// through is a parent that is on the change's path.
	through object.Ref
	// waiting is set while an upstream object lacks the change, or has not been judged yet.
	waiting verdict.Verdict
	lost    Remark
	trouble string
	// mayBring names a parent that may be about to see the revision, while no object has seen it yet.
	mayBring object.Ref
	// looking names an object whose Standing has IsRefreshing, and unasked one whose Standing has IsRefreshRefused.
	looking, unasked object.Ref
}

// readUpstream makes the links to the upstream objects, and reads their answers. Only a target and its upstream objects
// do this, since a child gets the same information from its parent's link. A dependency that the controller is waiting
// for is followed even from a child.
func readUpstream(in *Input, origin Origin, standIn string) (up upstream) {
	asks := asksUpstream(in, origin)
	for _, edge := range in.State.Upstream { // parents come before dependencies
		link := Link{Origin: origin, Revision: in.Want.Revision, Edge: edge, StandIn: standIn, Presumed: in.From.Presumed}
		if in.IsTarget && origin.Where == Sought && len(in.State.Sources) > 0 {
			link.Presumed = in.State.Sources[len(in.State.Sources)-1].Place // of a chart and its values, the values come last
		}
		if edge.Relation == deploy.DependsOn {
			// The spec that is still to come may drop the dependency.
			link.Delivery.Phase = max(in.From.Delivery.Phase, up.delivery.Phase)
			link.Edge.Awaited = edge.Awaited && in.FollowsDependencies
		}
		// If this object is itself a dependency, its own dependencies are checked only while it is waiting for them.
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
	case in.IsLatest && !in.Want.Revision.IsSet(): // an upstream object may yet bring a revision to adopt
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
	if answer.IsRefreshing {
		up.looking = link.Edge.To
	}
	if answer.IsRefreshRefused {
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
		if answer.MayDeliver {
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

// listedPhase returns how far a parent has got with applying the object in Edge.Applies, and whether it lists that
// object.
func listedPhase(in *Input) (phase change.Phase, listed bool) {
	m, applies := &in.State.Manages, in.From.Edge.Applies
	for _, list := range [][]custom.Managed{m.Listed, m.Required} {
		if i := slices.IndexFunc(list, func(entry custom.Managed) bool { return entry.Ref().Is(applies) }); i >= 0 {
			return list[i].Phase, true
		}
	}
	return in.State.Work.Phase, false
}

// isOnPath reports whether the change comes through an upstream object: it is fed from the change's place, or it gets
// its spec from an object that is.
func (h *History) isOnPath(in *Input, origin Origin, up *upstream) bool {
	if in.From.Edge.IfListed {
		if _, listed := listedPhase(in); !listed {
			return false
		}
	}
	return origin.isKnown() && (h.needsRevision(in, origin) || isFedFrom(in.State, origin.Place) || up.through.Name != "")
}

// setStanding fills in an upstream object's Standing. The object need not be ready: it has done its part once it has
// applied the change. Its children are not judged, unless it is a dependency that the downstream controller is waiting
// for.
func (h *History) setStanding(in *Input, p *Position, up *upstream, wanted change.Wanted, hadChange bool) {
	s := in.State
	if p.Behind.Reason == verdict.Loading || up.waiting.Reason == verdict.Loading {
		p.await(lookup.Reading("sources"))
		p.Standing = Standing{}
		return
	}
	p.Follows = p.Follows && in.From.Edge.Awaited
	p.Standing.To = in.From
	phase, listed := listedPhase(in)
	if !p.Standing.OnPath {
		if p.origin.Where == Sought && (listed || !in.From.Edge.IfListed) {
			p.Standing.Trouble = troubleOf(s)
			hasBrought := in.Want.Revision.IsLatest && !in.answer.AskedAt.IsZero() && !p.Standing.IsRefreshing
			p.Standing.MayDeliver = p.Standing.Trouble == "" && !hasBrought && (isFedFrom(s, in.From.Presumed) || up.mayBring.Name != "")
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
		// Once the object has had the revision, its work on another revision does not matter. The exception is an
		// object that may have had the revision only under an earlier spec.
		hadItUnderCurrentSpec := up.through.Name == "" || !h.work.done.IsZero()
		passedOn = hadChange && (phase <= change.Partial || !wanted.Is(&s.Attempted) && hadItUnderCurrentSpec)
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

// cannotRender reports whether an object cannot work out what to apply, so its list of children may be from an earlier
// spec.
func cannotRender(s *deploy.State) bool {
	return failsToRender(s) ||
		!s.Suspended && slices.ContainsFunc(s.Holds, func(h deploy.Hold) bool { return h.Reason.IsSet() && h.Blocks == deploy.AllWork })
}

// failsToRender reports whether the object has an error that names only its branch, and no revision.
func failsToRender(s *deploy.State) bool {
	return slices.ContainsFunc(s.Faults, func(f deploy.Fault) bool { return f.Of == change.OfBranch })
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
