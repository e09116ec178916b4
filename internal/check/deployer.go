package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/track"
	"github.com/kubewait/kubewait/internal/verdict"
)

// judgeDeployer gives the verdict on a deployer: an object, such as a Kustomization or an Application, whose controller
// fetches a change and applies it.
func judgeDeployer(in *Input) Output {
	h, isUpstream := in.History, in.Link.IsUpstream()
	in.state = readState(in)
	if in.Managed && in.state.Suspended && !in.Deletes() && !isUpstream {
		return Output{Verdict: verdict.Skipped(verdict.Suspended, "it is suspended, so it is not waited for")}
	}
	if h.path == nil {
		h.path = &track.History{}
	}
	h.sawWork = h.sawWork || in.state.Work.Phase != change.Delivered
	in.position = h.path.Locate(&track.Input{
		State: in.state, Reports: in.rule.reports, Want: expectationOf(in, &in.state.Report),
		From: in.Link, IsTarget: !in.Managed, Around: in.Around, FollowsDependencies: in.Follow && in.Explain && !in.Deletes(),
		ImageIsNowhere: in.ImageIsNowhere, WaitBegan: in.Began, Now: in.Now,
		Refresh: in.Refresh, IsLatest: in.isLatest, IsSearched: in.IsSearched,
	}, &h.tracker)
	if in.isLatest && in.rule.reports == deploy.Revisions {
		in.expect(in.position.Expected)
	}
	in.state.Gaps = append(in.state.Gaps, in.position.Gaps...)

	var out Output
	if isUpstream {
		out = judgeUpstream(in)
	} else {
		out = judgeAtStage(in, &in.state.Report, in.position.Observation)
	}
	out = withRefresh(in, out)
	out.RunBegan, out.Changes = in.state.RunBegan, append(out.Changes, in.state.Changes...)
	out.Questions, out.Standing, out.Seen = in.position.Questions, in.position.Standing, h.path.Seen()
	for _, link := range in.position.Upstream {
		child := Child{Kind: link.Edge.To.Kind, Key: link.Edge.To.Key, Role: verdict.Required, Origin: Managed, OtherImages: true, MayBeAbsent: true}
		child.Link, child.IsSearched = link, in.position.SearchesUpstream
		if link.Edge.Awaited {
			child.Role = verdict.CanFail
		}
		out.Children = append(out.Children, child)
	}
	return out
}

// readState reads the object's deploy.State, and drops the upstream edges that cannot be followed.
func readState(in *Input) *deploy.State {
	s := in.rule.deployer.Read(in.view())
	if in.rule.Template != nil {
		s.Report = templateReport(in)
	}
	if in.Object.Terminating() && in.rule.Virtual != nil && !in.Expects() {
		s.Applied.ID = "" // do not pin the wait to a revision that is being uninstalled, since a new install may follow
	}
	self := object.Ref{Kind: in.Kind.Ref(), Key: in.Key}
	s.Upstream = slices.DeleteFunc(s.Upstream, func(edge deploy.Edge) bool {
		return in.Local || !edge.To.IsValid() || edge.To.Is(self) || !in.Kinds.For(edge.To.Kind.Guess()).ReportsRevision()
	})
	if in.Depth >= MaxDepth && len(s.Upstream) > 0 {
		s.Upstream = nil
		if in.Link.IsUpstream() {
			s.Gaps = append(s.Gaps, verdict.Gapf(verdict.TooDeep, "what is upstream of it is more than %d levels above the target, and is not followed", MaxDepth))
		}
	}
	return &s
}

// judgeUpstream judges an object upstream of a target. Such an object only has to have applied the change. It must also
// be ready if a controller waits for it, as Flux does for a dependency.
func judgeUpstream(in *Input) (out Output) {
	at := in.position
	switch {
	case in.Link.Edge.Awaited || at.Standing.To != in.Link:
		out = judgeAtStage(in, &in.state.Report, at.Observation)
	case !at.Standing.OnPath:
		out.Verdict = verdict.Verdict{State: verdict.LeftOut, Message: "the change does not come through it"}
	case at.Standing.Delivery.Phase != change.Delivered:
		out = judgeAtStage(in, &in.state.Report, at.Observation)
		if isHeldUp := at.Fault != nil || at.Hold.Reason.IsSet(); isHeldUp && in.Link.Edge.Relation == deploy.AppliedBy {
			out.Advice = strings.TrimPrefix(out.Advice+"; if your commit does not change the spec of "+in.Link.Edge.Applies.String()+
				", exclude takes this parent off the path", "; ")
		}
	default:
		out.Deployed = deployed(in)
		out.State, out.Message = verdict.Met, cmp.Or(out.Deployed.Message(), "it has applied the spec of "+in.Link.Edge.Applies.String())
		out.Revision, out.Arrived, out.Progress.Stage = in.state.Applied.Revision.Text, at.Arrived, change.Applied
		if in.Link.StandIn == "" {
			out.Later = at.Later
		}
	}
	if out.State != verdict.Pending {
		out.Gaps = slices.DeleteFunc(slices.Clone(in.state.Gaps), func(gap verdict.Gap) bool { return gap.Reason != verdict.TooDeep })
	}
	return out
}

// statusBehind reports whether a deployer's status lags behind its spec or its sources. The verdict says why.
func (in *Input) statusBehind() (verdict.Verdict, bool) {
	if in.position == nil {
		return verdict.Verdict{}, false
	}
	return in.position.Behind, in.position.Behind.Reason.IsSet()
}

// withObstacles adds the deployer's faults to its verdict, along with anything else that holds the change up.
func withObstacles(in *Input, v verdict.Verdict) verdict.Verdict {
	at := in.position
	switch {
	case v.State == verdict.Failed && at.Stage != change.Failed, v.Reason == verdict.Loading, v.Reason == verdict.FailOnGrace:
		return v
	case at.Fault != nil && v.State != verdict.Met:
		v = withGrace(in, at.Fault)
	case at.AwaitsImage && (at.Other.Cause != "" || at.Hold.Reason.IsSet()):
		v = withOtherFault(verdict.Pendingf(verdict.AwaitingChange, "what it manages does not have %s yet", in.ExpectImages), ", and ", at)
	case at.Unanswered.Reason.IsSet() && v.State == verdict.Met:
		v = at.Unanswered
	case at.Unfinished && v.State == verdict.Met:
		v = verdict.Pendingf(verdict.RollingOut, "it has yet to finish applying %s", at.Expected)
	case at.Stage == change.Awaited || at.Stage == change.Applying:
		v = withOtherFault(v, "; ", at)
	}
	if v.State != verdict.Pending || in.rule.reports == deploy.OnlyEdges {
		return v
	}
	if text := at.Hold.Message; text != "" && !at.Hold.Reason.IsSet() {
		v.Advice = ""
		if !verdict.Repeats(v.Message, text) {
			v.Message += "; " + text
		}
	}
	v.Advice = cmp.Or(at.Other.Advice, v.Advice)
	return withStuck(in, v, verdict.Verdict{Reason: at.Hold.Reason, Message: at.Hold.Message, Advice: at.Hold.Advice}, at.Hold.Counts)
}

// withGrace returns the verdict for a fault that is blamed on the change. Under fail-fast a fault that is retried fails
// after error-grace. Without fail-fast the verdict stays pending.
func withGrace(in *Input, fault *track.Fault) verdict.Verdict {
	if in.FailFast {
		return afterGrace(in, fault.Of, fault.Verdict)
	}
	v := fault.Verdict
	v.State = verdict.Pending
	return v
}

// withOtherFault appends an error that does not end the wait to the message, unless the message or the object's hold
// already has that error.
func withOtherFault(v verdict.Verdict, separator string, at *track.Position) verdict.Verdict {
	if other := at.Other; other.Cause != "" && !verdict.Repeats(v.Message+at.Hold.Message, other.Cause) {
		v.Message += separator + other.Subject + ": " + other.Cause
	}
	return v
}

// deployed says what a deployer has applied, and what its source has fetched. It returns nil for a kind that reports no
// revision.
func deployed(in *Input) *verdict.Deployed {
	if !in.rule.ReportsRevision() {
		return nil
	}
	s, verb := in.state, in.rule.deployer.Verb
	d := &verdict.Deployed{Version: s.Applied.Name}
	if verb != "" && d.Version != "" && !s.AtWork {
		d.Done = verb + " " + d.Version
	}
	if in.position.IsRelayed {
		d.Version = strings.TrimSuffix(in.position.Expected.String()+" with "+d.Version, " with ")
	}
	for _, source := range s.Sources {
		if source.Label != "" && source.Revision.Is(in.position.Want.Revision) {
			d.Source, d.Fetched = source.Label, "fetched "+source.Revision.String()
		}
	}
	return d
}
