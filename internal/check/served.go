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

// withServer has a workload judged through the object that serves for it, such as a Flagger Canary or a Rollout with a
// workloadRef. The workload's own pods can still fail it, but that it wants none, or that they are ready, proves nothing.
// It reports whether there is such an object.
func withServer(in *Input, out Output, stage change.Stage) (_ Output, isServed bool) {
	isLiveAsked := stage == change.Applied || in.WantsHealth()
	mayBeServed := in.Kind.Is(kinds.Deployment) || in.Kind.Is(kinds.DaemonSet)
	if !mayBeServed || !isLiveAsked || !in.Follow || in.Local || in.Witness != NoWitness || in.Depth >= MaxDepth {
		return out, false
	}
	w, why := in.workload(), lookup.Purpose{Optional: true}
	served := deploy.Served{IsIdle: wantedPods(in) == 0, HasPrimary: workload.HasPrimary(w, why), HasRolloutPods: workload.HasRolloutPods(w, why)}
	if served == (deploy.Served{}) { // as for most workloads
		return out, false
	}
	for _, serves := range in.Kinds.servers {
		server, access := serves(in.view(), served)
		if access == lookup.Denied && (stage == change.Applied || served.HasRolloutPods) {
			out.Verdict = out.WithGap(verdict.Forbidden, "another object may serve for it, and that may not be read")
		}
		if server.IsValid() && !in.excludesChild(server) {
			return through(in, out, server), true
		}
	}
	return out, false
}

func through(in *Input, out Output, server object.Ref) Output {
	child := Child{Kind: server.Kind, Key: server.Key, Role: verdict.Required, Origin: Managed}
	child.Link, child.Generations, child.Serves = in.linkTo(change.Delivered), in.Generations, true
	out.Children = append(out.Children, child)
	out.Serving, out.Changes = nil, nil // its own history is not that of what serves
	if out.State == verdict.Met {
		out.Message, out.Note = "it is served through "+server.String(), ""
	}
	return out
}
