// Package workload reads the kinds that run pods: what their status says, which pods are of their present revision,
// and which revisions they have had.
package workload

import (
	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Subject is a workload that is being judged.
type Subject struct {
	condition.Subject
	object.Key
	Related lookup.Related
	// IsOneOfMany is set if the user did not name the workload, so the wait may cover thousands of workloads.
	IsOneOfMany bool
}

// Kind reads one kind of workload. A function that is nil does not apply to the kind.
type Kind struct {
	// Pods finds the object's pods, and Template is its pod template.
	Pods     func(Subject, lookup.Purpose) PodSet
	Template func(Subject) *object.Template
	// Revision names the template's revision, and Revisions reads the history of templates.
	Revision  func(Subject) string
	Revisions func(Subject, lookup.Purpose) RevisionHistory
	// Status judges a rollout by the replica counts in the workload's status.
	Status func(Subject, *Replicated) verdict.Verdict
}

// Builtin returns the entry of a kind that comes with Kubernetes. It is empty if the kind is no workload.
func Builtin(kind string) Kind {
	switch kind {
	case "Deployment":
		return Kind{deploymentPods, workloadTemplate, deploymentRevision, deploymentRevisions, deploymentStatus}
	case "StatefulSet":
		return Kind{statefulSetPods, workloadTemplate, statefulSetRevision, controllerRevisions, statefulSetStatus}
	case "DaemonSet":
		return Kind{daemonSetPods, workloadTemplate, daemonSetRevision, controllerRevisions, daemonSetStatus}
	case "ReplicaSet", "ReplicationController":
		return Kind{Pods: replicaSetPods, Template: ownReplicaSetTemplate, Status: replicaSetStatus}
	case "Job":
		return Kind{Pods: jobPods, Template: jobTemplate}
	case "CronJob":
		return Kind{Template: jobTemplate}
	case "Pod":
		return Kind{Pods: podItself}
	}
	return Kind{}
}

// Replicated is a Deployment, StatefulSet, DaemonSet, ReplicaSet or ReplicationController.
type Replicated struct {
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
		Ready           int    `json:"readyReplicas"`
		Available       int    `json:"availableReplicas"`
		CurrentRevision string `json:"currentRevision"`
		UpdateRevision  string `json:"updateRevision"`

		NodesWanted    int `json:"desiredNumberScheduled"`
		NodesUpdated   int `json:"updatedNumberScheduled"`
		NodesAvailable int `json:"numberAvailable"`
	} `json:"status"`
}

// DecodeAhead decodes what every judgement of a workload reads. The engine has one goroutine, so a list does this on
// another core while the rest of its items arrive.
func DecodeAhead(kind kinds.Resource, o *object.Object) {
	if kind.Is(kinds.Deployment) || kind.Is(kinds.StatefulSet) || kind.Is(kinds.DaemonSet) {
		w, _ := object.As[Replicated](o) // the judgement reports a malformed object
		w.Spec.Template.Images()
		o.Status()
	}
}

type labelSelector struct {
	MatchLabels map[string]string `json:"matchLabels"`
}

// Wanted returns how many pods the workload wants, and how many of them must be of the current revision. A partition
// lowers toUpdate, and under OnDelete it is 0.
func (w *Replicated) Wanted(kind string) (wanted, toUpdate int) {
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
