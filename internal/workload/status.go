package workload

import (
	"fmt"

	"github.com/kubewait/kubewait/internal/verdict"
)

// counts is what a workload's status says of its pods.
type counts struct {
	total, updated, available int
	// of is a suffix for messages, such as " in rollout 3".
	of string
}

func deploymentStatus(s Subject, w *Replicated) verdict.Verdict {
	c := counts{total: w.Status.Replicas, updated: w.Status.Updated, available: w.Status.Available}
	if revision := w.Meta.Annotations.Revision; revision != "" {
		c.of = " in rollout " + revision
	}
	v := c.judge(s, w)
	if v.State != verdict.Met && w.Spec.Paused && v.Reason == verdict.RollingOut {
		v.Reason, v.Message = verdict.Paused, fmt.Sprintf("it is paused, with %d of %d pods updated and %d ready", c.updated, v.Wanted, c.available)
		v.Advice = fmt.Sprintf("kubectl -n %s rollout resume deployment/%s", s.Namespace, s.Name)
	}
	return v
}

func statefulSetStatus(s Subject, w *Replicated) verdict.Verdict {
	return counts{total: w.Status.Replicas, updated: w.Status.Updated, available: w.Status.Available}.judge(s, w)
}

func daemonSetStatus(s Subject, w *Replicated) verdict.Verdict {
	return counts{total: w.Status.NodesWanted, updated: w.Status.NodesUpdated, available: w.Status.NodesAvailable}.judge(s, w)
}

func replicaSetStatus(s Subject, w *Replicated) verdict.Verdict {
	return counts{total: w.Status.Replicas, updated: w.Status.Replicas, available: w.Status.Available}.judge(s, w)
}

func (c counts) judge(s Subject, w *Replicated) verdict.Verdict {
	wanted, toUpdate := w.Wanted(s.Kind.Kind)
	v, behind := s.Unobserved()
	if behind {
		v.Wanted = wanted
		return v
	}
	// The status does not say which revision the available pods belong to, so every old pod is assumed to be available.
	old := max(0, c.total-c.updated)
	ready := max(0, c.available-max(0, old-(wanted-toUpdate)))
	progress := fmt.Sprintf("%d of %d pods are ready", ready, wanted)
	switch {
	case old > 0 && (c.updated < toUpdate || c.total > wanted):
		v = verdict.Pendingf(verdict.RollingOut, "%d of %d new pods are ready", ready, wanted)
	case c.total > wanted:
		v = verdict.Pendingf(verdict.RollingOut, "it is scaling down from %d replicas to %d", c.total, wanted)
	case c.updated < toUpdate || c.available < wanted:
		v = verdict.Pendingf(verdict.RollingOut, "%s", progress)
	case wanted == 0:
		v = verdict.Metf("it has no pods").WithNote("it wants no pods")
	case old > 0 && w.Spec.Strategy.Type == "OnDelete":
		v = verdict.Metf("%s%s", progress, c.of).WithNote(fmt.Sprintf("OnDelete leaves %s on an earlier version until deleted", verdict.Count(old, "pod")))
	case old > 0:
		v = verdict.Metf("%s%s", progress, c.of).WithNote(fmt.Sprintf("the partition keeps %s on an earlier version", verdict.Count(old, "pod")))
	default:
		v = verdict.Metf("%s%s", progress, c.of)
	}
	if v.State == verdict.Met && old > 0 && c.updated == 0 {
		v = v.WithGap(verdict.Paused, "no pod has its present template: %s", v.Note)
	}
	v.Ready, v.Wanted = ready, wanted
	return v
}
