package workload

import (
	"slices"
	"strconv"
	"time"

	"github.com/kubewait/kubewait/internal/diff"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
)

// revision is one entry of a workload's history: a ReplicaSet or a ControllerRevision.
type revision struct {
	object   *object.Object
	number   int64
	template *object.Template
	// renumbered is set if the revision-history annotation shows that the ReplicaSet had another revision number
	// before.
	renumbered bool
}

// RevisionHistory is a workload's revisions.
type RevisionHistory struct {
	all []revision
	// current is nil if the workload's template has no entry yet.
	current *revision
	Access  lookup.Access
}

// CurrentIsReused reports whether the workload has returned to an earlier template, as in a rollback. The controller
// then gives the existing revision the highest number, and creates no new revision.
func (h RevisionHistory) CurrentIsReused() bool {
	return h.current != nil && (h.current.renumbered || slices.ContainsFunc(h.all, func(other revision) bool {
		return other.number > h.current.number || other.object.Created > h.current.object.Created
	}))
}

// LastChange returns how the current template differs from the previous revision's, and when the current revision was
// created. It reports false if either revision is missing.
func (h RevisionHistory) LastChange() (changes []string, made time.Time, ok bool) {
	previous := h.previous()
	if h.current == nil || previous == nil {
		return nil, time.Time{}, false
	}
	return diff.Templates(previous.template, h.current.template), h.current.object.Created.Time(), true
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
func ReplicaSetHistory(replicaSets []*object.Object, current *object.Object, access lookup.Access, prefix string) RevisionHistory {
	h := RevisionHistory{all: make([]revision, len(replicaSets)), Access: access}
	for i, rs := range replicaSets {
		w, _ := object.As[Replicated](rs)
		number, _ := strconv.ParseInt(rs.Annotation(prefix+"/revision"), 10, 64)
		h.all[i] = revision{object: rs, number: number, template: &w.Spec.Template, renumbered: rs.Annotation(prefix+"/revision-history") != ""}
		if rs == current {
			h.current = &h.all[i]
		}
	}
	return h
}

func deploymentRevisions(s Subject, why lookup.Purpose) RevisionHistory {
	w, _ := object.As[Replicated](s.Object)
	replicaSets, access := s.Related.Find(replicaSetQuery(s, w, why))
	return ReplicaSetHistory(replicaSets, currentReplicaSet(s, w, replicaSets), access, "deployment.kubernetes.io")
}

// controllerRevisions is the history of a StatefulSet or a DaemonSet. Once the generation is observed, the entry with
// the highest number is the current one.
func controllerRevisions(s Subject, why lookup.Purpose) RevisionHistory {
	w, _ := object.As[Replicated](s.Object)
	found, access := s.Related.Find(lookup.Query{
		Kind: kinds.ControllerRevision, Namespace: s.Namespace, Owner: s.Object.UID, Labels: w.Spec.Selector.MatchLabels, Purpose: why,
	})
	h := RevisionHistory{all: make([]revision, len(found)), Access: access}
	_, behind := s.Unobserved()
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

func workloadTemplate(s Subject) *object.Template {
	w, _ := object.As[Replicated](s.Object)
	return &w.Spec.Template
}

// ownReplicaSetTemplate returns an empty template for a ReplicaSet that has a controller, because a Deployment keeps
// the ReplicaSets of old revisions on purpose.
func ownReplicaSetTemplate(s Subject) *object.Template {
	if s.Object.Controller().UID != "" {
		return &object.Template{}
	}
	return workloadTemplate(s)
}

func jobTemplate(s Subject) *object.Template {
	t, _ := object.As[object.Templated](s.Object)
	return t.Template()
}

func deploymentRevision(s Subject) string {
	w, _ := object.As[Replicated](s.Object)
	return w.Meta.Annotations.Revision
}

func statefulSetRevision(s Subject) string {
	w, _ := object.As[Replicated](s.Object)
	return w.Status.UpdateRevision
}

func daemonSetRevision(s Subject) string {
	w, _ := object.As[Replicated](s.Object)
	return w.Meta.Annotations.TemplateGeneration
}
