package check

import (
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// created is `create`.
type created struct{}

func (created) evaluate(s *scene) verdict.Verdict {
	switch {
	case s.Object != nil:
		return verdict.Metf("it exists")
	case s.History.Seen() && slices.ContainsFunc(s.For, is[deleted]):
		return verdict.Metf("it was seen")
	}
	return s.absent()
}

// deleted is `delete`.
type deleted struct{}

func (deleted) evaluate(s *scene) verdict.Verdict {
	h := s.History
	gone := h.gone || h.late && s.AcceptsAbsence()
	departing := verdict.Verdict{State: verdict.Met}
	if s.WaitForOldPods {
		departing = s.departingPods(gone) // asked while the owner is there too, to learn what it owns
	}
	switch {
	case !gone && s.Object == nil:
		return s.absent()
	case !gone:
		return s.stillThere()
	case departing.State != verdict.Met:
		return departing
	case s.Object != nil:
		return verdict.Metf("it was deleted, and another has taken its name")
	}
	return verdict.Metf("it is gone")
}

func (s *scene) stillThere() verdict.Verdict {
	if !s.Object.Terminating() {
		return verdict.Pendingf("NotDeleted", "it exists, and its deletion has not been requested")
	}
	v := verdict.Pendingf("Terminating", "it is being deleted")
	if finalizers := s.Object.Finalizers; len(finalizers) > 0 {
		v.Message += ", held by the finalizers " + strings.Join(finalizers, ", ")
	}
	if s.Kind.ID() == "Namespace" { // its controller reports what is left, and which finalizers hold that
		for _, c := range s.Object.Status().Conditions {
			if c.True() {
				v.Message += "; " + c.Message
			}
		}
	}
	return v
}

// departingPods is met when no pod of the deleted object is left. Owners are matched by kind and name, since they
// may have gone before the wait began; what belongs to a successor of the same name does not count.
func (s *scene) departingPods(gone bool) verdict.Verdict {
	if !s.Kind.Namespaced && !s.Kind.Custom() {
		return verdict.Metf("it owns no pods")
	}
	d := descent{scene: s, kept: map[string]bool{}}
	if gone && s.Object != nil {
		d.kept[s.Object.UID] = true
	}
	if s.History.owned == nil {
		s.History.owned = map[string]bool{s.Kind.Kind + "/" + s.Key.Name: true}
	}
	for _, kind := range s.intermediaries() {
		for _, o := range d.find(kind, Purpose{}) {
			if d.successors(o) {
				d.kept[o.UID] = true
			} else {
				s.History.owned[kind.Kind+"/"+o.Name] = true
			}
		}
	}
	left := slices.DeleteFunc(d.find(kinds.Pod, Purpose{Input: "wait-for-old-pods"}), d.spared)
	switch {
	case d.loading:
		return loading("pods")
	case len(left) > 0:
		return verdict.Pendingf("PodsRemain", "it is gone, but not %s", namePods(left))
	}
	return verdict.Metf("its pods are gone")
}

// intermediaries are the kinds that can stand between the object and its pods, owners first.
func (s *scene) intermediaries() []kinds.Resource {
	switch {
	case s.Kind.Custom():
		return []kinds.Resource{kinds.Deployment, kinds.StatefulSet, kinds.DaemonSet, kinds.CronJob, kinds.ReplicaSet, kinds.Job}
	case s.Kind.Is(kinds.Deployment):
		return []kinds.Resource{kinds.ReplicaSet}
	case s.Kind.Is(kinds.CronJob):
		return []kinds.Resource{kinds.Job}
	}
	return nil
}

// descent is one walk from a deleted object down to its pods.
type descent struct {
	*scene
	// kept holds the UIDs of the successor and of what it owns.
	kept    map[string]bool
	loading bool
}

func (d *descent) find(kind kinds.Resource, why Purpose) []*object.Object {
	var all []*object.Object
	distinct := map[*object.Object]bool{}
	for owner := range d.History.owned {
		found, access := d.Related.Find(Query{Kind: kind, Namespace: d.Key.Namespace, Owner: owner, Purpose: why})
		d.loading = d.loading || access == Loading
		for _, o := range found {
			if !distinct[o] {
				distinct[o], all = true, append(all, o)
			}
		}
	}
	return all
}

func (d *descent) successors(o *object.Object) bool {
	return slices.ContainsFunc(o.Owners, func(owner object.Owner) bool { return d.kept[owner.UID] })
}

// spared reports whether a pod stays: it is the successor's, or its ReplicaSet was orphaned by --cascade=orphan.
func (d *descent) spared(pod *object.Object) bool {
	if owner := pod.Controller(); owner.Kind == "ReplicaSet" && d.Kind.Is(kinds.Deployment) && !pod.Terminating() {
		sets, _ := d.Related.Find(Query{Kind: kinds.ReplicaSet, Namespace: pod.Namespace, Name: owner.Name})
		if len(sets) == 1 && len(sets[0].Owners) == 0 && !sets[0].Terminating() {
			return true
		}
	}
	return d.successors(pod)
}
