package check

import (
	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/internal/workload"
)

// withServingObject handles a workload whose traffic is served by another object's pods, as with a Flagger Canary or a
// Rollout with a workloadRef. It adds that object as a required child, and reports whether there is one. The workload's
// own pods can still fail the wait. But neither zero replicas nor ready pods in the workload show that the change is
// serving.
func withServingObject(in *Input, out Output, stage change.Stage) (_ Output, isServed bool) {
	mustBeServing := stage == change.Applied || in.WantsHealth()
	mayBeServed := in.Kind.Is(kinds.Deployment) || in.Kind.Is(kinds.DaemonSet)
	if !mayBeServed || !mustBeServing || !in.Follow || in.Local || in.Witness != NoWitness || in.Depth >= MaxDepth {
		return out, false
	}
	w, why := in.workload(), lookup.Purpose{Optional: true}
	served := deploy.Served{IsIdle: wantedPods(in) == 0, HasPrimary: workload.HasPrimary(w, why), HasRolloutPods: workload.HasRolloutPods(w, why)}
	if served == (deploy.Served{}) { // as for most workloads
		return out, false
	}
	for _, serves := range in.Kinds.servingFinders {
		server, access := serves(in.view(), served)
		if access == lookup.Denied && (stage == change.Applied || served.HasRolloutPods) {
			out.Verdict = out.WithGap(verdict.Forbidden, "a Canary or a Rollout may run its pods, and kubewait may not read those kinds")
		}
		if server.IsValid() && !in.excludesChild(server) {
			return addServingObject(in, out, server), true
		}
	}
	return out, false
}

func addServingObject(in *Input, out Output, server object.Ref) Output {
	child := Child{Kind: server.Kind, Key: server.Key, Role: verdict.Required, Origin: Managed}
	child.Link, child.Generations, child.Serves = in.linkTo(change.Delivered), in.Generations, true
	out.Children = append(out.Children, child)
	out.Serving, out.Changes = nil, nil // the workload's own revisions are not the ones that serve
	if out.State == verdict.Met {
		out.Message, out.Note = "it is served through "+server.String(), ""
	}
	return out
}
