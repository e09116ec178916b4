package rollouts

import (
	"cmp"
	"slices"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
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

func rolloutKind(rule custom.Rule) check.Kind {
	kind := check.WorkloadKind(rule, deployer{}, pods)
	kind.Ready, kind.Template, kind.Revisions = ready, template, revisions
	kind.Revision = func(in *check.Input) string { return in.Object.Annotation("rollout.argoproj.io/revision") }
	return kind
}

type deployer struct{}

func (deployer) Report(in *check.Input) change.Report {
	r := check.TemplateReport(in)
	if workloadUnobserved(in) {
		r.Behind = condition.StaleStatus("its controller has not observed the latest spec of the workload that it refers to")
	}
	return r
}

func (deployer) Manages(in *check.Input) custom.Management { return analyses(in.Custom) }

// ready also asks of the new revision's pods what it would of a Deployment's.
func ready(in *check.Input) verdict.Verdict {
	v := check.CustomReady(in)
	if v.State != verdict.Met {
		return v
	}
	return check.AwaitCurrentPods(in, v)
}

// pods goes by the hash in the status, which is the previous spec's until the generation is observed.
func pods(in *check.Input, why lookup.Purpose) workload.PodSet {
	r, _ := object.As[rollout](in.Object)
	if _, behind := in.Custom.StaleStatus(); behind || workloadUnobserved(in) || r.Status.Hash == "" || !in.Follow && why.Input == "" {
		return workload.NoPods()
	}
	labels, current := r.Spec.Selector.Labels, map[string]string{hashLabel: r.Status.Hash}
	if len(labels) == 0 {
		labels = current
	}
	why.Followed = true
	return workload.LabelledPods(workload.Subject{Subject: in.Subject, Key: in.Key, Related: in.Related}, labels, current, why)
}

// referenced returns the Deployment or the ReplicaSet that workloadRef names, if expect-image needs it and it is there.
func referenced(in *check.Input) *object.Object {
	r, _ := object.As[rollout](in.Object)
	ref := r.Spec.WorkloadRef
	if ref.Name == "" || len(in.ExpectImages) == 0 || ref.Kind != "Deployment" && ref.Kind != "ReplicaSet" {
		return nil
	}
	found, _ := in.Related.Find(lookup.Query{
		Kind: kinds.Of("apps/v1", ref.Kind), Namespace: in.Key.Namespace, Name: ref.Name,
		Purpose: lookup.Purpose{Input: "expect-image with a workloadRef"},
	})
	return cmp.Or(found...)
}

// workloadUnobserved reports whether the template comes from an object whose latest spec the controller has not seen.
func workloadUnobserved(in *check.Input) bool {
	r, _ := object.As[rollout](in.Object)
	w := referenced(in)
	return w != nil && object.ParseGeneration(r.Status.WorkloadObserved).Behind(w.Generation) && !in.IgnoreGeneration
}

func revisions(in *check.Input, why lookup.Purpose) workload.RevisionHistory {
	r, _ := object.As[rollout](in.Object)
	why.Optional = true
	replicaSets, access := in.Related.Find(lookup.Query{
		Kind: kinds.ReplicaSet, Namespace: in.Key.Namespace, Owner: in.Object.UID, Labels: r.Spec.Selector.Labels, Purpose: why,
	})
	var current *object.Object
	i := slices.IndexFunc(replicaSets, func(rs *object.Object) bool { return rs.Labels[hashLabel] == r.Status.Hash })
	if _, behind := in.Custom.StaleStatus(); i >= 0 && !behind && !workloadUnobserved(in) { // the hash is the previous spec's until then
		current = replicaSets[i]
	}
	return workload.ReplicaSetHistory(replicaSets, current, access, "rollout.argoproj.io")
}
