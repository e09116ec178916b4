package check

import (
	"cmp"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/track"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/internal/workload"
)

// deployerKind converts a deployer's description of a kind into an entry of the Table.
func deployerKind(d deploy.Kind) Kind {
	kind := customKind(d.Rule)
	if d.Virtual != nil {
		kind = Kind{Virtual: d.Virtual}
	}
	if d.Read == nil {
		return kind
	}
	kind.deployer, kind.reports, kind.AbsentAdvice, kind.Listed = &d, d.Reports, d.AbsentAdvice, cmp.Or(d.Listed, kind.Listed)
	if d.Reports >= deploy.Revisions && d.Listed == deploy.MustBeReady {
		kind.AbsentAdvice = cmp.Or(kind.AbsentAdvice, "if a parent is to create it, wait for that parent, which shows why it has not")
	}
	// The events of a GitOps object only repeat its status, and outlive the revision that they are about.
	kind.hasEvents = kind.hasEvents && d.Reports == deploy.OnlyEdges
	if d.Ready != nil {
		kind.Ready = func(in *Input) verdict.Verdict {
			if v, decided := d.Ready(in.view()); decided {
				return v
			}
			return customReady(in)
		}
	}
	if d.Failure != nil {
		kind.Failure = func(in *Input) verdict.Verdict { return d.Failure(in.view()) }
	}
	if d.Template != nil {
		kind.Template = func(in *Input) *object.Template { return d.Template(in.view()) }
	}
	if w := d.Workload; w != nil {
		kind.Ready, kind.stuck, kind.keepsProblems = customWorkloadReady, podsStuck, true
		kind.Pods = func(in *Input, why lookup.Purpose) workload.PodSet { return w.Pods(in.view(), why) }
		kind.Template = func(in *Input) *object.Template { return w.Template(in.view()) }
		kind.Revision = func(in *Input) string { return w.Revision(in.view()) }
		kind.Revisions = func(in *Input, why lookup.Purpose) workload.RevisionHistory { return w.Revisions(in.view(), why) }
	}
	return kind
}

// customWorkloadReady is customReady, plus the check that a Deployment gets: the new revision's pods must have been
// Ready for long enough.
func customWorkloadReady(in *Input) verdict.Verdict {
	v := customReady(in)
	if v.State != verdict.Met {
		return v
	}
	return awaitCurrentPods(in, v)
}

// view returns the part of the input that a deployer package may see.
func (in *Input) view() *deploy.View {
	scope := deploy.Scope{
		ReadsObject: in.ReadsObject(), ReadsImages: len(in.ExpectImages) > 0,
		Follow: in.followsChildren(), Followed: lookup.Purpose{Followed: true, Advisory: !in.WantsHealth() && !in.Expects()},
		Only: in.Link.Edge.Applies, Local: in.Local,
		Managed: in.Managed, ParentIsAtWork: in.Link.Delivery.Phase != change.Delivered,
		Deletes: in.Deletes(), WaitForOldPods: in.WaitForOldPods, WasSeen: in.History.seen, HasGone: in.History.gone,
	}
	if in.relaysRevision() {
		scope.Followed.Input = "expect-revision"
	}
	return &deploy.View{
		Subject: in.Subject, Key: in.Key, Custom: in.Custom, Related: in.Related, Now: in.Now,
		Scope: scope, Excludes: in.excludesChild, Memory: &in.History.memory,
	}
}

// loadVirtual builds the object of a virtual kind, such as a Helm release. If there is nothing to judge, it returns a
// verdict and false.
func loadVirtual(in *Input) (*object.Object, verdict.Verdict, bool) {
	o, v, ok := in.rule.deployer.Load(in.view())
	switch h := in.History; {
	case !ok:
	case o != nil && !o.Terminating():
		h.installed = true
	case h.installed && uninstallFails(in):
		return nil, verdict.Failedf(verdict.Fault("Uninstalled"), "it was uninstalled during the wait"), false
	}
	return o, v, ok
}

// uninstallFails reports whether an uninstall during the wait fails the wait. It does not while the uninstall may be a
// step toward the expected change. A manifest does not show whether a tag has the expected digest, so under a digest a
// revision counts as the change only if the wait saw it being applied.
func uninstallFails(in *Input) bool {
	h := in.History
	if in.Managed || in.Deletes() { // a parent HelmRelease reports its own failures
		return false
	}
	return !in.Expects() || h.tracker.Stage() > change.Awaited && (h.sawWork || in.ExpectRevision.IsSet() || !in.ExpectImages.HasDigest())
}

// noNeighbours implements track.Neighbours for an object that is judged on its own.
type noNeighbours struct{}

func (noNeighbours) Upstream(deploy.Edge) track.Standing { return track.Standing{} }

func (noNeighbours) Asked(*deploy.Poller) track.Answer { return track.Answer{} }

func (noNeighbours) Below() track.Below { return track.Below{} }
