package check

import (
	"fmt"

	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// workload is a Deployment, StatefulSet, DaemonSet, ReplicaSet or ReplicationController.
type workload struct {
	Meta struct {
		Annotations struct {
			Revision           string `json:"deployment.kubernetes.io/revision"`
			TemplateGeneration string `json:"deprecated.daemonset.template.generation"`
		} `json:"annotations"`
	} `json:"metadata"`
	Spec struct {
		Replicas      *int            `json:"replicas"`
		PodManagement string          `json:"podManagementPolicy"`
		Paused        bool            `json:"paused"`
		Selector      labelSelector   `json:"selector"`
		Template      object.Template `json:"template"`
		Ordinals      struct {
			Start int `json:"start"`
		} `json:"ordinals"`
		Strategy struct {
			Type    string `json:"type"`
			Rolling struct {
				Partition int `json:"partition"`
			} `json:"rollingUpdate"`
		} `json:"updateStrategy"`
	} `json:"spec"`
	Status struct {
		Replicas        int    `json:"replicas"`
		Updated         int    `json:"updatedReplicas"`
		Available       int    `json:"availableReplicas"`
		CurrentRevision string `json:"currentRevision"`
		UpdateRevision  string `json:"updateRevision"`

		NodesWanted    int `json:"desiredNumberScheduled"`
		NodesUpdated   int `json:"updatedNumberScheduled"`
		NodesAvailable int `json:"numberAvailable"`
	} `json:"status"`
}

type labelSelector struct {
	MatchLabels map[string]string `json:"matchLabels"`
}

// wanted is the number of pods, and toUpdate how many of them must be of the current revision.
func (w *workload) wanted(kind string) (wanted, toUpdate int) {
	switch {
	case kind == "DaemonSet":
		wanted = w.Status.NodesWanted
	case w.Spec.Replicas == nil:
		wanted = 1
	default:
		wanted = *w.Spec.Replicas
	}
	if w.Spec.Strategy.Type == "OnDelete" {
		return wanted, 0
	}
	return wanted, max(0, wanted-w.Spec.Strategy.Rolling.Partition)
}

// counts is what a workload's status says of its pods.
type counts struct {
	total, updated, available int
	// of names the rollout in a message.
	of string
}

func deploymentStatus(in *Input, w *workload) verdict.Verdict {
	c := counts{total: w.Status.Replicas, updated: w.Status.Updated, available: w.Status.Available}
	if revision := w.Meta.Annotations.Revision; revision != "" {
		c.of = " in rollout " + revision
	}
	v := c.judge(in, w)
	if v.State != verdict.Met && w.Spec.Paused && v.Reason == verdict.RollingOut {
		v.Reason, v.Message = verdict.Paused, fmt.Sprintf("it is paused, with %d of %d pods updated and %d ready", c.updated, v.Wanted, c.available)
		v.Advice = fmt.Sprintf("kubectl -n %s rollout resume deployment/%s", in.Key.Namespace, in.Key.Name)
	}
	return v
}

func statefulSetStatus(in *Input, w *workload) verdict.Verdict {
	return counts{total: w.Status.Replicas, updated: w.Status.Updated, available: w.Status.Available}.judge(in, w)
}

func daemonSetStatus(in *Input, w *workload) verdict.Verdict {
	return counts{total: w.Status.NodesWanted, updated: w.Status.NodesUpdated, available: w.Status.NodesAvailable}.judge(in, w)
}

func replicaSetStatus(in *Input, w *workload) verdict.Verdict {
	return counts{total: w.Status.Replicas, updated: w.Status.Replicas, available: w.Status.Available}.judge(in, w)
}

func (c counts) judge(in *Input, w *workload) verdict.Verdict {
	wanted, toUpdate := w.wanted(in.Kind.Kind)
	v, behind := in.Unobserved()
	if behind {
		v.Wanted = wanted
		return v
	}
	// A status does not say which revision its available pods are of, so old ones are taken to be available.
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
