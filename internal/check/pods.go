package check

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
)

const revisionHashLabel = "controller-revision-hash"

// podSet is an object's pods. Owner references decide which pods those are; the selector only narrows what is fetched.
type podSet struct {
	// current pods are of the revision that the spec asks for, and are not terminating. old pods are all the others.
	current, old []*object.Object
	// wanted is how many current pods the object should have.
	wanted int
	access Access
	// historyRead is set when the ReplicaSets had to be read to find the pods.
	historyRead bool
}

// pods returns the object's pods. For a custom resource those are the pods that it owns directly.
func (e *evaluation) pods(why Purpose) podSet {
	set := podSet{access: Known}
	switch {
	case e.rule.pods != nil:
		set = e.rule.pods(e, why)
	case e.Kind.Custom():
		set = e.ownedPods(nil, why)
	}
	if set.access != Known {
		set.current, set.old = nil, nil
	}
	return set
}

// ownedPods returns the pods that the object controls, and takes all of them to be of its current revision.
func (e *evaluation) ownedPods(labels map[string]string, why Purpose) podSet {
	set := podSet{access: Known}
	set.add(set.find(e, Query{Kind: kinds.Pod, Namespace: e.Key.Namespace, Owner: e.Object.UID, Labels: labels, Purpose: why}), true)
	return set
}

func (set *podSet) find(e *evaluation, q Query) []*object.Object {
	found, access := e.Related.Find(q)
	if access != Known && set.access != Denied {
		set.access = access
	}
	return found
}

func (set *podSet) add(pods []*object.Object, currentRevision bool) {
	for _, pod := range pods {
		switch {
		case pod.Pod == nil:
		case currentRevision && !pod.Terminating():
			set.current = append(set.current, pod)
		default:
			set.old = append(set.old, pod)
		}
	}
}

// keepCurrent moves the current pods for which isCurrent is false to the old ones.
func (set *podSet) keepCurrent(isCurrent func(*object.Object) bool) {
	all := set.current
	set.current = nil
	for i, pod := range all {
		set.add(all[i:i+1], isCurrent(pod))
	}
}

func podItself(e *evaluation, _ Purpose) podSet {
	if e.Object.Pod == nil {
		return podSet{access: Known}
	}
	return podSet{current: []*object.Object{e.Object}, wanted: 1, access: Known}
}

func jobPods(e *evaluation, why Purpose) podSet {
	j, _ := object.As[job](e.Object)
	return e.ownedPods(j.Spec.Selector.MatchLabels, why)
}

func replicaSetPods(e *evaluation, why Purpose) podSet {
	w, _ := object.As[workload](e.Object)
	set := e.ownedPods(w.Spec.Selector.MatchLabels, why)
	_, set.wanted = w.wanted(e.Kind.Kind)
	return set
}

func statefulSetPods(e *evaluation, why Purpose) podSet {
	w, _ := object.As[workload](e.Object)
	_, behind := e.Unobserved() // until the generation is observed, updateRevision is the previous spec's
	set := replicaSetPods(e, why)
	set.keepCurrent(func(pod *object.Object) bool {
		return !behind && pod.Labels[revisionHashLabel] == w.Status.UpdateRevision
	})
	return set
}

// daemonSetPods goes by the revision hash of the newest template generation. After a rollback, pods of an earlier
// generation have that hash too, and are current again.
func daemonSetPods(e *evaluation, why Purpose) podSet {
	w, _ := object.As[workload](e.Object)
	set := replicaSetPods(e, why)
	hashes := map[string]bool{}
	for _, pod := range slices.Concat(set.current, set.old) {
		if pod.Labels["pod-template-generation"] == w.Meta.Annotations.TemplateGeneration {
			hashes[pod.Labels[revisionHashLabel]] = true
		}
	}
	_, behind := e.Unobserved()
	allUpdated := len(hashes) == 0 && !behind && w.Status.NodesUpdated >= max(1, w.Status.NodesWanted)
	set.keepCurrent(func(pod *object.Object) bool { return allUpdated || hashes[pod.Labels[revisionHashLabel]] })
	return set
}

func deploymentPods(e *evaluation, why Purpose) podSet {
	w, _ := object.As[workload](e.Object)
	set := podSet{access: Known}
	_, set.wanted = w.wanted(e.Kind.Kind)
	query := Query{Kind: kinds.Pod, Namespace: e.Key.Namespace, Owner: "Deployment/" + e.Key.Name, Labels: w.Spec.Selector.MatchLabels, Purpose: why}
	byName := set.find(e, query)
	// Among many Deployments that have finished, their ReplicaSets are a third of what would be read, and add nothing.
	if e.Origin != Named && w.rolledOut(e, set.wanted) && (set.access == Loading || set.access == Known && allReadyUnderOneOwner(byName, set.wanted)) {
		set.add(byName, true)
		return set
	}
	replicaSets := set.find(e, e.replicaSetQuery(w, why))
	current := e.currentReplicaSet(w, replicaSets)
	set.historyRead = true
	// An old ReplicaSet can be pruned while its pods are still terminating.
	set.add(slices.DeleteFunc(byName, func(pod *object.Object) bool {
		return !pod.Terminating() || slices.ContainsFunc(replicaSets, func(rs *object.Object) bool { return rs.UID == pod.Controller().UID })
	}), false)
	for _, rs := range replicaSets {
		query.Owner = rs.UID
		set.add(set.find(e, query), rs == current)
	}
	return set
}

// rolledOut reports whether a Deployment's status counts all the wanted pods as updated, and no others.
func (w *workload) rolledOut(e *evaluation, wanted int) bool {
	_, behind := e.Unobserved()
	return !behind && w.Status.Replicas == wanted && w.Status.Updated == wanted && w.Status.Available == wanted
}

func allReadyUnderOneOwner(pods []*object.Object, wanted int) bool {
	return len(pods) == wanted && !slices.ContainsFunc(pods, func(pod *object.Object) bool {
		return pod.Pod == nil || !pod.Pod.Ready() || pod.Terminating() || pod.Controller().UID != pods[0].Controller().UID
	})
}

func (e *evaluation) replicaSetQuery(w *workload, why Purpose) Query {
	return Query{Kind: kinds.ReplicaSet, Namespace: e.Key.Namespace, Owner: e.Object.UID, Labels: w.Spec.Selector.MatchLabels, Purpose: why}
}

// currentReplicaSet finds it as the controller does: it is the oldest with the Deployment's template. The revision
// annotation is no guide, since it names the previous one while a Deployment is paused, or while Recreate drains it.
func (e *evaluation) currentReplicaSet(w *workload, replicaSets []*object.Object) *object.Object {
	slices.SortFunc(replicaSets, func(a, b *object.Object) int {
		return cmp.Or(cmp.Compare(a.Created, b.Created), cmp.Compare(a.Name, b.Name))
	})
	for _, rs := range replicaSets {
		if other, err := object.As[workload](rs); err == nil && w.sameTemplate(other) {
			return rs
		}
	}
	// The controller compares quantities by value, so it can count as updated a template that is spelled differently.
	if _, behind := e.Unobserved(); !behind && w.Status.Updated > 0 {
		for _, rs := range replicaSets {
			if other, _ := object.As[workload](rs); other.Meta.Annotations.Revision == w.Meta.Annotations.Revision {
				return rs
			}
		}
	}
	return nil
}

// sameTemplate compares bytes, which is sound because one API server wrote both templates.
func (w *workload) sameTemplate(other *workload) bool {
	a, b := &w.Spec.Template, &other.Spec.Template
	withoutHash := func(labels map[string]string) map[string]string {
		labels = maps.Clone(labels)
		delete(labels, object.TemplateHashLabel)
		return labels
	}
	return bytes.Equal(a.Spec, b.Spec) && maps.Equal(a.Meta.Annotations, b.Meta.Annotations) &&
		maps.Equal(withoutHash(a.Meta.Labels), withoutHash(b.Meta.Labels))
}

// namePods names the first of some pods and counts the rest.
func namePods(pods []*object.Object) string {
	first := slices.MinFunc(pods, func(a, b *object.Object) int { return cmp.Compare(a.Name, b.Name) })
	if len(pods) == 1 {
		return "pod/" + first.Name
	}
	return fmt.Sprintf("pod/%s and %d more", first.Name, len(pods)-1)
}
