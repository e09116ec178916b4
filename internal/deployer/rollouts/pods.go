package rollouts

import (
	"cmp"
	"slices"

	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/workload"
)

const hashLabel = "rollouts-pod-template-hash"

// rollout is the part of a Rollout that leads to its pods.
type rollout struct {
	Spec struct {
		Selector struct {
			Labels map[string]string `json:"matchLabels"`
		} `json:"selector"`
		WorkloadRef struct {
			Kind string `json:"kind"`
			Name string `json:"name"`
		} `json:"workloadRef"`
	} `json:"spec"`
	Status struct {
		Hash             string `json:"currentPodHash"`
		WorkloadObserved string `json:"workloadObservedGeneration"`
	} `json:"status"`
}

func rolloutKind(rule custom.Rule) deploy.Kind {
	revision := func(v *deploy.View) string { return v.Object.Annotation("rollout.argoproj.io/revision") }
	return deploy.Kind{
		Rule: rule, Read: read, Listed: deploy.MustBeReady,
		Workload: &deploy.Workload{Pods: pods, Template: template, Revision: revision, Revisions: revisions},
	}
}

func read(v *deploy.View) (s deploy.State) {
	s.Manages = analyses(v.Custom)
	if workloadUnobserved(v) {
		s.Stale = condition.StaleStatus("its controller has not observed the latest spec of the workload that it refers to")
	}
	return s
}

// pods goes by the hash in the status, which is the previous spec's until the generation is observed.
func pods(v *deploy.View, why lookup.Purpose) workload.PodSet {
	r, _ := object.As[rollout](v.Object)
	if _, behind := v.Custom.StaleStatus(); behind || workloadUnobserved(v) || r.Status.Hash == "" || !v.Follow && why.Input == "" {
		return workload.NoPods()
	}
	labels, current := r.Spec.Selector.Labels, map[string]string{hashLabel: r.Status.Hash}
	if len(labels) == 0 {
		labels = current
	}
	why.Followed = true
	return workload.LabelledPods(workload.Subject{Subject: v.Subject, Key: v.Key, Related: v.Related}, labels, current, why)
}

// referenced returns the Deployment or the ReplicaSet that workloadRef names, if its images are needed and it is there.
func referenced(v *deploy.View) *object.Object {
	r, _ := object.As[rollout](v.Object)
	ref := r.Spec.WorkloadRef
	if ref.Name == "" || !v.ReadsImages || ref.Kind != "Deployment" && ref.Kind != "ReplicaSet" {
		return nil
	}
	found, _ := v.Related.Find(lookup.Query{
		Kind: kinds.Of("apps/v1", ref.Kind), Namespace: v.Namespace, Name: ref.Name,
		Purpose: lookup.Purpose{Input: "expect-image with a workloadRef"},
	})
	return cmp.Or(found...)
}

// workloadUnobserved reports whether the template comes from an object whose latest spec the controller has not seen.
func workloadUnobserved(v *deploy.View) bool {
	r, _ := object.As[rollout](v.Object)
	w := referenced(v)
	return w != nil && object.ParseGeneration(r.Status.WorkloadObserved).Behind(w.Generation) && !v.IgnoreGeneration
}

func revisions(v *deploy.View, why lookup.Purpose) workload.RevisionHistory {
	r, _ := object.As[rollout](v.Object)
	why.Optional = true
	replicaSets, access := v.Related.Find(lookup.Query{
		Kind: kinds.ReplicaSet, Namespace: v.Namespace, Owner: v.Object.UID, Labels: r.Spec.Selector.Labels, Purpose: why,
	})
	var current *object.Object
	i := slices.IndexFunc(replicaSets, func(rs *object.Object) bool { return rs.Labels[hashLabel] == r.Status.Hash })
	if _, behind := v.Custom.StaleStatus(); i >= 0 && !behind && !workloadUnobserved(v) { // the hash is the previous spec's until then
		current = replicaSets[i]
	}
	return workload.ReplicaSetHistory(replicaSets, current, access, "rollout.argoproj.io")
}
