package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/internal/workload"
)

// checkServing keeps an object pending if its spec has the expected change but no pod runs the change yet. So a
// condition such as create or Available cannot pass on the spec alone. ready is set if the kind's readiness rule has
// been checked already.
func checkServing(in *Input, images change.ImageMatch, ready bool, v verdict.Verdict) verdict.Verdict {
	switch {
	case in.rule.Virtual != nil && !ready:
		if deployed := in.rule.Ready(in); deployed.State != verdict.Met {
			return deployed
		}
	case in.rule.Pods == nil || wantedPods(in) == 0:
	case images.Unproven != "":
		return verdict.Pendingf(verdict.AwaitingChange, "it has no started pod that could show the expected digest").WithCountsOf(v)
	case in.Object.Pod == nil && !in.Kind.Is(kinds.Job):
		return checkServingPods(in, images, ready, v)
	case !ready && !servesOrHasRun(in):
		return verdict.Pendingf(verdict.RollingOut, "it has the expected change, and is not ready with it yet")
	}
	return v
}

// wantedPods is how many pods an object of a kind that has pods is to run. A Pod and a Job count as one.
func wantedPods(in *Input) int {
	if in.Object.Pod != nil || in.Kind.Is(kinds.Job) {
		return 1
	}
	w, _ := object.As[workload.Replicated](in.Object)
	wanted, _ := w.Wanted(in.Kind.Kind)
	// The controller has not counted the nodes yet.
	if _, behind := controllerBehind(in); behind && in.Kind.Is(kinds.DaemonSet) {
		return max(1, wanted)
	}
	return wanted
}

// servesOrHasRun reports whether a Pod or a Job is Ready with its current spec, or has finished running that spec.
func servesOrHasRun(in *Input) bool {
	if pod := in.Object.Pod; pod != nil {
		_, outdated := podOutdated(in)
		hasRun := slices.ContainsFunc(pod.Status.Containers, func(c object.ContainerStatus) bool {
			if c.State.Terminated == nil {
				return false
			}
			_, started := c.State.Terminated.Started()
			return started
		})
		return pod.Status.Phase == "Succeeded" || pod.Finished() && hasRun || pod.Ready() && !outdated
	}
	j, _ := object.As[workload.Job](in.Object)
	return j.Status.Ready+j.Status.Succeeded+j.Status.Failed > 0 || workload.JobResult(in.Object).Type != ""
}

// checkServingPods requires one Ready pod with the change, or a quorum of such pods. If the wait is for health (see
// WantsHealth), pods with another image must also be gone, unless a partition or a quorum asks for only some pods.
func checkServingPods(in *Input, images change.ImageMatch, ready bool, v verdict.Verdict) verdict.Verdict {
	if ready && in.rule.status == nil {
		return v
	}
	w, _ := object.As[workload.Replicated](in.Object)
	wanted, toUpdate := w.Wanted(in.Kind.Kind)
	needed, all := 1, in.WantsHealth() && (toUpdate == 0 || toUpdate == wanted)
	if quorum, ok := podQuorum(in); ok {
		needed, all = quorum.Of(wanted), false
	}
	pods := podsOf(in, lookup.Purpose{})
	serving, outdated := servingAndOutdated(in, images, pods)
	updated := max(w.Status.Updated, w.Status.NodesUpdated)
	unread := pods.Access == lookup.Denied || in.rule.status == nil && !in.Follow
	if _, behind := in.Unobserved(); unread && !behind { // use the status, and assume that every old pod is available
		if in.rule.Revision == nil {
			updated = w.Status.Replicas
		}
		serving = max(w.Status.Available, w.Status.NodesAvailable) - max(0, max(w.Status.Replicas, w.Status.NodesWanted)-updated)
	}
	const has = "its template has the expected change, and "
	pending := verdict.Pendingf(verdict.RollingOut, has+"%d/%d required pods are Ready with it", max(0, serving), needed)
	switch {
	case pods.Access == lookup.Loading:
		return lookup.Reading("pods").WithCountsOf(v)
	case all && len(outdated) > 0:
		pending.Message = fmt.Sprintf(has+"another image still runs in %s", namePods(outdated))
	case all && unread && updated < wanted && in.rule.Revision != nil:
		pending.Message = fmt.Sprintf(has+"%d of %d pods are updated", updated, wanted)
	case serving >= needed:
		return v
	}
	if toUpdate == 0 || in.rule.Revision == nil {
		pending.Advice = "its controller leaves running pods as they are: delete them, or lower the partition"
	}
	return pending.WithCountsOf(v)
}

// servingAndOutdated counts the Ready pods that have the change, and returns the running pods that have another image.
func servingAndOutdated(in *Input, images change.ImageMatch, pods workload.PodSet) (serving int, outdated []*object.Object) {
	for i, pod := range slices.Concat(pods.Current, pods.Old) {
		// A pod of the current revision counts whatever its images, since a webhook may have rewritten them. Images are
		// compared for old pods, and for a kind without revisions, such as a bare ReplicaSet.
		current := i < len(pods.Current)
		expected, other := current, false
		if !current || in.rule.Revision == nil {
			for _, text := range pod.Pod.Spec.Images() {
				have := change.ParseImage(text)
				named := in.ExpectImages.Name(have)
				expected = expected || named
				other = other || !named && !slices.Contains(images.Expected, text) && len(in.ExpectImages.Of(have.Repository)) > 0
			}
		}
		switch {
		case pod.Terminating() || pod.Pod.Finished():
		case other:
			outdated = append(outdated, pod)
		case expected && pod.Pod.Ready():
			serving++
		}
	}
	return serving, outdated
}

// withServing adds the images that the Ready pods still run to the verdict on a workload that is not ready.
func withServing(in *Input, v verdict.Verdict, pods workload.PodSet) verdict.Verdict {
	if in.rule.Revisions == nil {
		return v
	}
	add := func(pods []*object.Object) (serving int) {
		for _, pod := range pods {
			if pod.Pod.Ready() && !pod.Terminating() {
				serving++
				for _, c := range pod.Pod.Spec.Containers {
					if !slices.Contains(v.Serving, c.Image) {
						v.Serving = append(v.Serving, c.Image)
					}
				}
			}
		}
		slices.Sort(v.Serving)
		return serving
	}
	switch old := add(pods.Old); {
	case old == 0 || v.Reason != verdict.RollingOut:
	case old == 1:
		v.Message += "; 1 old pod still serves " + strings.Join(v.Serving, ", ")
	default:
		v.Message += fmt.Sprintf("; %d old pods still serve %s", old, strings.Join(v.Serving, ", "))
	}
	add(pods.Current)
	return v
}
