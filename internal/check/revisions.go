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

// RevisionHistory is a workload's revisions.
type RevisionHistory struct {
	all []revision
	// current is nil if the workload's template has no entry yet.
	current *revision
	access  Access
}

// currentIsReused reports whether the current revision is an earlier one that has been taken up again. A controller
// then gives that entry the highest number, and makes no new one.
func (h RevisionHistory) currentIsReused() bool {
	return h.current != nil && (h.current.renumbered || slices.ContainsFunc(h.all, func(other revision) bool {
		return other.number > h.current.number || other.object.Created > h.current.object.Created
	}))
}

// previous returns the revision before the current one, or nil.
func (h RevisionHistory) previous() (latest *revision) {
	for i := range h.all {
		if r := &h.all[i]; r != h.current && (latest == nil || r.number > latest.number) {
			latest = r
		}
	}
	return latest
}

// ReplicaSetHistory reads ReplicaSets whose revision annotations have this prefix.
func ReplicaSetHistory(replicaSets []*object.Object, current *object.Object, access Access, prefix string) RevisionHistory {
	h := RevisionHistory{all: make([]revision, len(replicaSets)), access: access}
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

func deploymentRevisions(in *Input, why Purpose) RevisionHistory {
	w, _ := object.As[workload](in.Object)
	replicaSets, access := in.Related.Find(replicaSetQuery(in, w, why))
	return ReplicaSetHistory(replicaSets, currentReplicaSet(in, w, replicaSets), access, "deployment.kubernetes.io")
}

// controllerRevisions is the history of a StatefulSet or a DaemonSet. Once the generation is observed, the entry with
// the highest number is the current one.
func controllerRevisions(in *Input, why Purpose) RevisionHistory {
	w, _ := object.As[workload](in.Object)
	found, access := in.Related.Find(Query{
		Kind: kinds.ControllerRevision, Namespace: in.Key.Namespace, Owner: in.Object.UID, Labels: w.Spec.Selector.MatchLabels, Purpose: why,
	})
	h := RevisionHistory{all: make([]revision, len(found)), access: access}
	_, behind := in.Unobserved()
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

func workloadTemplate(in *Input) *object.Template {
	w, _ := object.As[workload](in.Object)
	return &w.Spec.Template
}

// ownReplicaSetTemplate leaves out a ReplicaSet that has a controller, which keeps those of old revisions on purpose.
func ownReplicaSetTemplate(in *Input) *object.Template {
	if in.Object.Controller().UID != "" {
		return &object.Template{}
	}
	return workloadTemplate(in)
}

func jobTemplate(in *Input) *object.Template {
	t, _ := object.As[object.Templated](in.Object)
	return t.Template()
}

func deploymentRevision(in *Input) string {
	w, _ := object.As[workload](in.Object)
	return w.Meta.Annotations.Revision
}

func statefulSetRevision(in *Input) string {
	w, _ := object.As[workload](in.Object)
	return w.Status.UpdateRevision
}

func daemonSetRevision(in *Input) string {
	w, _ := object.As[workload](in.Object)
	return w.Meta.Annotations.TemplateGeneration
}
