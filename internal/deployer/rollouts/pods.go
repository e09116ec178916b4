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

const hashLabel = object.RolloutHashLabel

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
		Rule: rule, Read: read, Serves: serves, Listed: deploy.MustBeReady,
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

// pods finds the current pods by status.currentPodHash. That hash is the previous spec's until the controller has
// observed the generation, so there are no pods until then.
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

// serves finds the Rollout whose workloadRef names a Deployment. The Deployment has no reference to the Rollout, so the
// namespace's Rollouts have to be listed. That is done only if the Deployment wants no pods, or if its selector matches
// a Rollout's pods.
func serves(v *deploy.View, served deploy.Served) (object.Ref, lookup.Access) {
	if !v.Kind.Is(kinds.Deployment) || !served.IsIdle && !served.HasRolloutPods {
		return object.Ref{}, lookup.Known
	}
	kind, access := v.Related.Resolve(kinds.Ref{APIVersion: "argoproj.io/v1alpha1", Kind: "Rollout"})
	// A cluster without the CRD has no Rollouts. While discovery is still running, the engine gives no verdict anyway.
	if access != lookup.Known {
		return object.Ref{}, lookup.Known
	}
	why := lookup.Purpose{Optional: true}
	// The Deployment's own status would pass whatever happens to the change, so the Rollout is required.
	if served.IsIdle && served.HasRolloutPods {
		why.Input = "the verdict on deployment/" + v.Name
	}
	found, access := v.Related.Find(lookup.Query{Kind: kind, Namespace: v.Namespace, Purpose: why})
	slices.SortFunc(found, func(a, b *object.Object) int { return cmp.Compare(a.Name, b.Name) })
	for _, o := range found {
		if r, _ := object.As[rollout](o); r.Spec.WorkloadRef.Kind == v.Kind.Kind && r.Spec.WorkloadRef.Name == v.Name {
			return object.Ref{Kind: kind.Ref(), Key: o.Key()}, access
		}
	}
	return object.Ref{}, access
}

// referenced returns the Deployment or the ReplicaSet that workloadRef names, if it is needed and is there.
func referenced(v *deploy.View) *object.Object {
	r, _ := object.As[rollout](v.Object)
	ref, isNeeded := r.Spec.WorkloadRef, v.ReadsImages || v.Follow && v.ReadsObject
	if ref.Name == "" || !isNeeded || ref.Kind != "Deployment" && ref.Kind != "ReplicaSet" {
		return nil
	}
	why := lookup.Purpose{Followed: true}
	if v.ReadsImages {
		why.Input = "expect-image with a workloadRef"
	}
	found, _ := v.Related.Find(lookup.Query{Kind: kinds.Of("apps/v1", ref.Kind), Namespace: v.Namespace, Name: ref.Name, Purpose: why})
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
	// Until the controller has observed the spec, the hash is the previous spec's.
	if _, behind := v.Custom.StaleStatus(); i >= 0 && !behind && !workloadUnobserved(v) {
		current = replicaSets[i]
	}
	return workload.ReplicaSetHistory(replicaSets, current, access, "rollout.argoproj.io")
}
