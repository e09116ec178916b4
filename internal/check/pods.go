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

const (
	templateHashLabel = "pod-template-hash"
	revisionHashLabel = "controller-revision-hash"
)

// fleet is an object's pods. Owner UIDs decide which they are; the selector only narrows what is fetched.
type fleet struct {
	// current pods are of the revision that the spec asks for and are not terminating; old ones are all the others.
	current, old []*object.Object
	wanted       int
	access       Access
}

// replicated reports whether the object keeps a number of pods running.
func (s *scene) replicated() bool {
	return !s.Kind.Custom() &&
		slices.Contains([]string{"Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController"}, s.Kind.Kind)
}

func (s *scene) hasPods() bool { return s.Object.Pod != nil || s.Kind.Is(kinds.Job) || s.replicated() }

func (s *scene) pods(why Purpose) fleet {
	f := fleet{access: Known}
	query := Query{Kind: kinds.Pod, Namespace: s.Key.Namespace, Owner: s.Object.UID, Purpose: why}
	switch {
	case s.Object.Pod != nil:
		f.current, f.wanted = []*object.Object{s.Object}, 1
	case s.Kind.Is(kinds.Job):
		j, _ := object.As[job](s.Object)
		query.Labels = j.Spec.Selector.MatchLabels
		f.add(f.find(s, query), func(*object.Object) bool { return true })
	case s.replicated():
		w, _ := object.As[workload](s.Object)
		query.Labels = w.Spec.Selector.MatchLabels
		if _, f.wanted = w.wanted(s.Kind.Kind); s.Kind.Is(kinds.Deployment) {
			f.addDeployment(s, w, query)
		} else {
			pods := f.find(s, query)
			f.add(pods, s.currentRevision(w, pods))
		}
	case s.Kind.Custom():
		f.add(f.find(s, query), func(*object.Object) bool { return true })
	}
	if f.access != Known {
		f.current, f.old = nil, nil
	}
	return f
}

func (f *fleet) find(s *scene, q Query) []*object.Object {
	found, access := s.Related.Find(q)
	if access != Known && f.access != Denied {
		f.access = access
	}
	return found
}

func (f *fleet) add(pods []*object.Object, current func(*object.Object) bool) {
	for _, pod := range pods {
		switch {
		case pod.Pod == nil:
		case !pod.Terminating() && current(pod):
			f.current = append(f.current, pod)
		default:
			f.old = append(f.old, pod)
		}
	}
}

// addDeployment finds the current ReplicaSet as the controller does: the oldest with the Deployment's template. The
// revision annotation still names the previous one while a Deployment is paused, or while Recreate drains it.
func (f *fleet) addDeployment(s *scene, w *workload, pods Query) {
	query := pods
	query.Kind, pods.Owner = kinds.ReplicaSet, "Deployment/"+s.Key.Name
	byName := f.find(s, pods)
	sets := slices.SortedFunc(slices.Values(f.find(s, query)), func(a, b *object.Object) int {
		return cmp.Or(cmp.Compare(a.Created, b.Created), cmp.Compare(a.Name, b.Name))
	})
	current := slices.IndexFunc(sets, func(set *object.Object) bool {
		other, err := object.As[workload](set)
		return err == nil && w.sameTemplate(other)
	})
	// The controller compares quantities by value, so it can count as updated a template that is spelled differently.
	if _, behind := s.unobserved(); current < 0 && !behind && w.Status.Updated > 0 {
		current = slices.IndexFunc(sets, func(set *object.Object) bool {
			other, _ := object.As[workload](set)
			return other.Meta.Annotations.Revision == w.Meta.Annotations.Revision
		})
	}
	// An old ReplicaSet can be pruned while its pods are still terminating.
	f.add(slices.DeleteFunc(byName, func(pod *object.Object) bool {
		return !pod.Terminating() || slices.ContainsFunc(sets, func(set *object.Object) bool { return set.UID == pod.Controller().UID })
	}), func(*object.Object) bool { return false })
	for i, set := range sets {
		pods.Owner = set.UID
		f.add(f.find(s, pods), func(*object.Object) bool { return i == current })
	}
}

// sameTemplate can compare bytes because one server wrote both.
func (w *workload) sameTemplate(other *workload) bool {
	a, b := &w.Spec.Template, &other.Spec.Template
	plain := func(labels map[string]string) map[string]string {
		labels = maps.Clone(labels)
		delete(labels, templateHashLabel)
		return labels
	}
	return bytes.Equal(a.Spec, b.Spec) && maps.Equal(a.Meta.Annotations, b.Meta.Annotations) &&
		maps.Equal(plain(a.Meta.Labels), plain(b.Meta.Labels))
}

func (s *scene) currentRevision(w *workload, pods []*object.Object) func(*object.Object) bool {
	_, behind := s.unobserved()
	switch s.Kind.Kind {
	case "StatefulSet": // until the generation is observed, updateRevision is the previous spec's
		return func(pod *object.Object) bool {
			return !behind && pod.Labels[revisionHashLabel] == w.Status.UpdateRevision
		}
	case "DaemonSet":
		// After a rollback, pods of an earlier template generation are current again. Their hash shows it.
		hashes := map[string]bool{}
		for _, pod := range pods {
			if pod.Labels["pod-template-generation"] == w.Meta.Annotations.TemplateGeneration {
				hashes[pod.Labels[revisionHashLabel]] = true
			}
		}
		allUpdated := len(hashes) == 0 && !behind && w.Status.NodesUpdated >= max(1, w.Status.NodesWanted)
		return func(pod *object.Object) bool { return allUpdated || hashes[pod.Labels[revisionHashLabel]] }
	}
	return func(*object.Object) bool { return true }
}

// namePods names the first of some pods and counts the rest.
func namePods(pods []*object.Object) string {
	first := slices.MinFunc(pods, func(a, b *object.Object) int { return cmp.Compare(a.Name, b.Name) })
	if len(pods) == 1 {
		return "pod/" + first.Name
	}
	return fmt.Sprintf("pod/%s and %d more", first.Name, len(pods)-1)
}
