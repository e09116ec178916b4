package workload

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
)

// RevisionHashLabel names the revision of a StatefulSet's or a DaemonSet's pod.
const RevisionHashLabel = "controller-revision-hash"

// PodSet is an object's pods. Owner references decide which pods those are; the selector only narrows what is fetched.
type PodSet struct {
	// Current pods are of the revision that the spec asks for, and are not terminating. Old pods are all the others.
	Current, Old []*object.Object
	// Wanted is how many current pods the object should have.
	Wanted int
	Access lookup.Access
	// HistoryRead is set when the ReplicaSets had to be read to find the pods.
	HistoryRead bool
}

// OwnedPods returns the pods that the object controls, and takes all of them to be of its current revision.
func OwnedPods(s Subject, labels map[string]string, why lookup.Purpose) PodSet {
	set := PodSet{Access: lookup.Known}
	set.add(set.find(s, lookup.Query{Kind: kinds.Pod, Namespace: s.Namespace, Owner: s.Object.UID, Labels: labels, Purpose: why}), true)
	return set
}

func (set *PodSet) find(s Subject, q lookup.Query) []*object.Object {
	found, access := s.Related.Find(q)
	if access != lookup.Known && set.Access != lookup.Denied {
		set.Access = access
	}
	return found
}

func (set *PodSet) add(pods []*object.Object, currentRevision bool) {
	for _, pod := range pods {
		switch {
		case pod.Pod == nil:
		case currentRevision && !pod.Terminating():
			set.Current = append(set.Current, pod)
		default:
			set.Old = append(set.Old, pod)
		}
	}
}

// keepCurrent moves each pod for which isCurrent is false from Current to Old.
func (set *PodSet) keepCurrent(isCurrent func(*object.Object) bool) {
	all := set.Current
	set.Current = nil
	for i, pod := range all {
		set.add(all[i:i+1], isCurrent(pod))
	}
}

// LabelledPods returns the pods that have labels. The pods that also have the labels in revision are current.
func LabelledPods(s Subject, labels, revision map[string]string, why lookup.Purpose) PodSet {
	set := PodSet{Access: lookup.Known}
	set.add(set.find(s, lookup.Query{Kind: kinds.Pod, Namespace: s.Namespace, Labels: labels, Purpose: why}), true)
	set.keepCurrent(func(pod *object.Object) bool { return pod.HasLabels(revision) })
	return set
}

// NoPods is an empty PodSet that is known to be complete.
func NoPods() PodSet { return PodSet{Access: lookup.Known} }

func podItself(s Subject, _ lookup.Purpose) PodSet {
	if s.Object.Pod == nil {
		return NoPods()
	}
	return PodSet{Current: []*object.Object{s.Object}, Wanted: 1, Access: lookup.Known}
}

func jobPods(s Subject, why lookup.Purpose) PodSet {
	j, _ := object.As[Job](s.Object)
	return OwnedPods(s, j.Spec.Selector.MatchLabels, why)
}

func replicaSetPods(s Subject, why lookup.Purpose) PodSet {
	w, _ := object.As[Replicated](s.Object)
	set := OwnedPods(s, w.Spec.Selector.MatchLabels, why)
	_, set.Wanted = w.Wanted(s.Kind.Kind)
	return set
}

func statefulSetPods(s Subject, why lookup.Purpose) PodSet {
	w, _ := object.As[Replicated](s.Object)
	_, behind := s.Unobserved() // until the generation is observed, updateRevision is the previous spec's
	set := replicaSetPods(s, why)
	set.keepCurrent(func(pod *object.Object) bool {
		return !behind && pod.Labels[RevisionHashLabel] == w.Status.UpdateRevision
	})
	return set
}

// daemonSetPods takes the revision hash from the pods of the newest template generation, and counts every pod with that
// hash as current. After a rollback, pods of an earlier generation have that hash too.
func daemonSetPods(s Subject, why lookup.Purpose) PodSet {
	w, _ := object.As[Replicated](s.Object)
	set, query := PodSet{Access: lookup.Known}, podQuery(s, w, why)
	_, set.Wanted = w.Wanted(s.Kind.Kind)
	query.Owner = s.Object.UID
	set.add(set.find(s, query), true)
	hashes := map[string]bool{}
	for _, pod := range slices.Concat(set.Current, set.Old) {
		if pod.Labels["pod-template-generation"] == w.Meta.Annotations.TemplateGeneration {
			hashes[pod.Labels[RevisionHashLabel]] = true
		}
	}
	_, behind := s.Unobserved()
	allUpdated := len(hashes) == 0 && !behind && w.Status.NodesUpdated >= max(1, w.Status.NodesWanted)
	set.keepCurrent(func(pod *object.Object) bool { return allUpdated || hashes[pod.Labels[RevisionHashLabel]] })
	return set
}

func deploymentPods(s Subject, why lookup.Purpose) PodSet {
	w, _ := object.As[Replicated](s.Object)
	set := PodSet{Access: lookup.Known}
	_, set.Wanted = w.Wanted(s.Kind.Kind)
	query := podQuery(s, w, why)
	byName := set.find(s, query)
	// Skip the ReplicaSets if the rollout has finished. In a wait for many Deployments they would be a third of all
	// that is read, and would add nothing.
	if s.IsOneOfMany && w.rolledOut(s, set.Wanted) && (set.Access == lookup.Loading || set.Access == lookup.Known && allReadyInLastRollout(s, byName, set.Wanted)) {
		set.add(byName, true)
		return set
	}
	replicaSets := set.find(s, replicaSetQuery(s, w, why))
	current := currentReplicaSet(s, w, replicaSets)
	set.HistoryRead = true
	// An old ReplicaSet can be pruned while its pods are still terminating.
	set.add(slices.DeleteFunc(byName, func(pod *object.Object) bool {
		return !pod.Terminating() || slices.ContainsFunc(replicaSets, func(rs *object.Object) bool { return rs.UID == pod.Controller().UID })
	}), false)
	for _, rs := range replicaSets {
		query.Owner = rs.UID
		set.add(set.find(s, query), rs == current)
	}
	return set
}

// rolledOut reports whether a Deployment's status counts all the wanted pods as updated, and no others.
func (w *Replicated) rolledOut(s Subject, wanted int) bool {
	_, behind := s.Unobserved()
	return !behind && w.Status.Replicas == wanted && w.Status.Updated == wanted && w.Status.Available == wanted
}

// allReadyInLastRollout reports whether there are exactly the wanted number of pods, all Ready and all owned by the
// ReplicaSet that the Progressing condition names. The owner is checked because the pods may have been read before the
// Deployment was.
func allReadyInLastRollout(s Subject, pods []*object.Object, wanted int) bool {
	progressed := s.Current("Progressing").Message
	return len(pods) == wanted && !slices.ContainsFunc(pods, func(pod *object.Object) bool {
		return pod.Pod == nil || !pod.Pod.Ready() || pod.Terminating() || !strings.Contains(progressed, `"`+pod.Controller().Name+`"`)
	})
}

func replicaSetQuery(s Subject, w *Replicated, why lookup.Purpose) lookup.Query {
	return lookup.Query{Kind: kinds.ReplicaSet, Namespace: s.Namespace, Owner: s.Object.UID, Labels: w.Spec.Selector.MatchLabels, Purpose: why}
}

// currentReplicaSet returns the oldest ReplicaSet with the Deployment's template, as the Deployment controller does.
// The revision annotation is only a fallback, because it names the previous ReplicaSet while the Deployment is paused,
// or while Recreate scales that ReplicaSet down.
func currentReplicaSet(s Subject, w *Replicated, replicaSets []*object.Object) *object.Object {
	slices.SortFunc(replicaSets, func(a, b *object.Object) int {
		return cmp.Or(cmp.Compare(a.Created, b.Created), cmp.Compare(a.Name, b.Name))
	})
	for _, rs := range replicaSets {
		if other, err := object.As[Replicated](rs); err == nil && w.sameTemplate(other) {
			return rs
		}
	}
	// The controller compares quantities by value, so it can count as updated a template that is spelled differently.
	if _, behind := s.Unobserved(); !behind && w.Status.Updated > 0 {
		for _, rs := range replicaSets {
			if other, _ := object.As[Replicated](rs); other.Meta.Annotations.Revision == w.Meta.Annotations.Revision {
				return rs
			}
		}
	}
	return nil
}

// sameTemplate compares bytes, which is sound because one API server wrote both templates.
func (w *Replicated) sameTemplate(other *Replicated) bool {
	a, b := &w.Spec.Template, &other.Spec.Template
	withoutHash := func(labels map[string]string) map[string]string {
		labels = maps.Clone(labels)
		delete(labels, object.TemplateHashLabel)
		return labels
	}
	return bytes.Equal(a.Spec, b.Spec) && maps.Equal(a.Meta.Annotations, b.Meta.Annotations) &&
		maps.Equal(withoutHash(a.Meta.Labels), withoutHash(b.Meta.Labels))
}
