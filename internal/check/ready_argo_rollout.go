package check

import (
	"slices"

	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

const rolloutHashLabel = "rollouts-pod-template-hash"

// argoRollout is the part of an Argo Rollout that leads to its pods. The custom package judges its status.
type argoRollout struct {
	Spec struct {
		Selector    labelSelector   `json:"selector"`
		Template    object.Template `json:"template"`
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

func argoRolloutRule() kindRule {
	rule := customRule()
	rule.ready, rule.pods, rule.template, rule.revisions, rule.keepsProblems = argoRolloutReady, argoRolloutPods, argoRolloutTemplate, argoRolloutRevisions, true
	rule.revision = func(e *evaluation) string { return e.Object.Annotation("rollout.argoproj.io/revision") }
	rule.children, rule.stuck = nil, podsStuck
	rule.failure = func(e *evaluation) verdict.Verdict {
		if e.templateUnobserved {
			return verdict.Verdict{}
		}
		return customFailure(e)
	}
	return rule
}

// argoRolloutReady also asks of the new revision's pods what it would of a Deployment's.
func argoRolloutReady(e *evaluation) verdict.Verdict {
	if e.templateUnobserved {
		return condition.StaleStatus("its controller has not observed the latest spec of the workload that it refers to")
	}
	v := customReady(e)
	if v.State != verdict.Met {
		return v
	}
	pods := slices.DeleteFunc(e.pods(Purpose{}).current, func(pod *object.Object) bool { return pod.Pod.Finished() })
	switch count := e.countReady(pods); {
	case count.ready < min(len(pods), v.Wanted):
		return verdict.Pendingf(verdict.RollingOut, "%d/%d of its pods are Ready", count.ready, len(pods)).WithCountsOf(v)
	case count.settled < min(len(pods), v.Wanted):
		return count.starting.WithCountsOf(v)
	}
	return v
}

// argoRolloutPods goes by the hash in the status, which is the previous spec's until the generation is observed.
func argoRolloutPods(e *evaluation, why Purpose) podSet {
	r, _ := object.As[argoRollout](e.Object)
	set := podSet{access: Known}
	if _, stale := e.custom().StaleStatus(); stale || e.templateUnobserved || r.Status.Hash == "" || !e.Follow && why.Input == "" {
		return set
	}
	labels := r.Spec.Selector.MatchLabels
	if len(labels) == 0 {
		labels = map[string]string{rolloutHashLabel: r.Status.Hash}
	}
	why.Followed = true
	set.add(set.find(e, Query{Kind: kinds.Pod, Namespace: e.Key.Namespace, Labels: labels, Purpose: why}), true)
	set.keepCurrent(func(pod *object.Object) bool { return pod.Labels[rolloutHashLabel] == r.Status.Hash })
	return set
}

// argoRolloutTemplate reads the template from the Deployment that workloadRef names, if expect-image needs it.
func argoRolloutTemplate(e *evaluation) *object.Template {
	r, _ := object.As[argoRollout](e.Object)
	ref := r.Spec.WorkloadRef
	if kind := kinds.Of("apps/v1", ref.Kind); ref.Name != "" && len(e.ExpectImages) > 0 && (kind == kinds.Deployment || kind == kinds.ReplicaSet) {
		found, _ := e.Related.Find(Query{Kind: kind, Namespace: e.Key.Namespace, Name: ref.Name, Purpose: Purpose{Input: "expect-image with a workloadRef"}})
		if len(found) == 1 {
			w, _ := object.As[workload](found[0])
			observed := object.ParseGeneration(r.Status.WorkloadObserved)
			e.templateUnobserved = observed.Behind(found[0].Generation) && !e.IgnoreGeneration
			return &w.Spec.Template
		}
	}
	return &r.Spec.Template
}

func argoRolloutRevisions(e *evaluation, why Purpose) revisionHistory {
	r, _ := object.As[argoRollout](e.Object)
	why.Optional = true
	replicaSets, access := e.Related.Find(Query{Kind: kinds.ReplicaSet, Namespace: e.Key.Namespace, Owner: e.Object.UID, Labels: r.Spec.Selector.MatchLabels, Purpose: why})
	var current *object.Object
	if i := slices.IndexFunc(replicaSets, func(rs *object.Object) bool { return rs.Labels[rolloutHashLabel] == r.Status.Hash }); i >= 0 {
		current = replicaSets[i]
	}
	return replicaSetHistory(replicaSets, current, access, "rollout.argoproj.io")
}
