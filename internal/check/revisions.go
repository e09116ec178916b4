package check

import (
	"slices"
	"strconv"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
)

// revision is one entry of a workload's history: a ReplicaSet or a ControllerRevision.
type revision struct {
	object   *object.Object
	number   int64
	template *object.Template
	// renumbered is set when the controller has noted that the entry had another number before.
	renumbered bool
}

// revisionHistory is a workload's revisions.
type revisionHistory struct {
	all []revision
	// current is nil if the workload's template has no entry yet.
	current *revision
	access  Access
}

// currentIsReused reports whether the current revision is an earlier one that has been taken up again. A controller
// then gives that entry the highest number, and makes no new one.
func (h revisionHistory) currentIsReused() bool {
	return h.current != nil && (h.current.renumbered || slices.ContainsFunc(h.all, func(other revision) bool {
		return other.number > h.current.number || other.object.Created > h.current.object.Created
	}))
}

// previous returns the revision before the current one, or nil.
func (h revisionHistory) previous() (latest *revision) {
	for i := range h.all {
		if r := &h.all[i]; r != h.current && (latest == nil || r.number > latest.number) {
			latest = r
		}
	}
	return latest
}

// replicaSetHistory reads ReplicaSets whose revision annotations have this prefix.
func replicaSetHistory(replicaSets []*object.Object, current *object.Object, access Access, prefix string) revisionHistory {
	h := revisionHistory{all: make([]revision, len(replicaSets)), access: access}
	for i, rs := range replicaSets {
		w, _ := object.As[workload](rs)
		number, _ := strconv.ParseInt(rs.Annotation(prefix+"/revision"), 10, 64)
		h.all[i] = revision{object: rs, number: number, template: &w.Spec.Template, renumbered: rs.Annotation(prefix+"/revision-history") != ""}
		if rs == current {
			h.current = &h.all[i]
		}
	}
	return h
}

func deploymentRevisions(e *evaluation, why Purpose) revisionHistory {
	w, _ := object.As[workload](e.Object)
	replicaSets, access := e.Related.Find(e.replicaSetQuery(w, why))
	return replicaSetHistory(replicaSets, e.currentReplicaSet(w, replicaSets), access, "deployment.kubernetes.io")
}

// controllerRevisions is the history of a StatefulSet or a DaemonSet. Once the generation is observed, the entry with
// the highest number is the current one.
func controllerRevisions(e *evaluation, why Purpose) revisionHistory {
	w, _ := object.As[workload](e.Object)
	found, access := e.Related.Find(Query{
		Kind: kinds.ControllerRevision, Namespace: e.Key.Namespace, Owner: e.Object.UID, Labels: w.Spec.Selector.MatchLabels, Purpose: why,
	})
	h := revisionHistory{all: make([]revision, len(found)), access: access}
	_, behind := e.Unobserved()
	for i, o := range found {
		entry, _ := object.As[struct {
			Number int64            `json:"revision"`
			Data   object.Templated `json:"data"`
		}](o)
		h.all[i] = revision{object: o, number: entry.Number, template: entry.Data.Template()}
		if !behind && (h.current == nil || entry.Number > h.current.number) {
			h.current = &h.all[i]
		}
	}
	return h
}

func workloadTemplate(e *evaluation) *object.Template {
	w, _ := object.As[workload](e.Object)
	return &w.Spec.Template
}

// ownReplicaSetTemplate leaves out a ReplicaSet that has a controller, which keeps those of old revisions on purpose.
func ownReplicaSetTemplate(e *evaluation) *object.Template {
	if e.Object.Controller().UID != "" {
		return &object.Template{}
	}
	return workloadTemplate(e)
}

func jobTemplate(e *evaluation) *object.Template {
	t, _ := object.As[object.Templated](e.Object)
	return t.Template()
}

func deploymentRevision(e *evaluation) string {
	w, _ := object.As[workload](e.Object)
	return w.Meta.Annotations.Revision
}

func statefulSetRevision(e *evaluation) string {
	w, _ := object.As[workload](e.Object)
	return w.Status.UpdateRevision
}

func daemonSetRevision(e *evaluation) string {
	w, _ := object.As[workload](e.Object)
	return w.Meta.Annotations.TemplateGeneration
}
