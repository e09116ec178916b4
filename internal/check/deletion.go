package check

import (
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

func judgeCreated(in *Input) verdict.Verdict {
	switch {
	case in.Object != nil:
		return verdict.Metf("it exists")
	case in.History.Seen() && slices.ContainsFunc(in.For, condition.Is[condition.Delete]):
		return verdict.Metf("it was seen")
	}
	return absent(in)
}

// judgeDeleted is met once the object that was first seen is gone, or has been replaced by an object with a new UID. If
// for also has create, the object must have been seen before it is deleted.
func judgeDeleted(in *Input) verdict.Verdict {
	h := in.History
	gone := h.gone || h.absentAtFirst && in.AcceptsAbsence()
	departing := verdict.Verdict{State: verdict.Met}
	if in.WaitForOldPods {
		departing = departingPods(in, gone) // this also runs while the owner exists, to record what it owns
	}
	switch {
	case !gone && in.Object == nil:
		return absent(in)
	case !gone:
		return notYetDeleted(in)
	case departing.State != verdict.Met:
		return departing
	case in.Object != nil:
		return verdict.Metf("it was deleted, and another has taken its name")
	}
	return verdict.Metf("it is gone")
}

func notYetDeleted(in *Input) verdict.Verdict {
	if !in.Object.Terminating() {
		return verdict.Pendingf(verdict.NotDeleted, "it exists, and its deletion has not been requested")
	}
	v := verdict.Pendingf(verdict.Terminating, "it is being deleted")
	if finalizers := in.Object.Finalizers; len(finalizers) > 0 {
		v.Message += ", held by " + verdict.Count(len(finalizers), "finalizer") + ": " + strings.Join(finalizers, ", ")
	}
	if in.Kind.ID() == "Namespace" { // its conditions name the remaining objects and their finalizers
		for _, c := range in.Object.Status().Conditions {
			if c.True() {
				v.Message += "; " + c.Message
			}
		}
	}
	return v
}

// departingPods is met when no pod of the deleted object is left. Owner references are matched by kind and name,
// because the owners may have been deleted before the wait began. Pods of a new object with the same name do not count.
func departingPods(in *Input, gone bool) verdict.Verdict {
	if !in.Kind.Namespaced && !in.Kind.Custom() {
		return verdict.Metf("it owns no pods")
	}
	d := ownerWalk{Input: in, successor: map[string]bool{}}
	if gone && in.Object != nil {
		d.successor[in.Object.UID] = true
	}
	if in.History.owned == nil {
		in.History.owned = map[string]bool{in.Kind.Kind + "/" + in.Key.Name: true}
	}
	for _, kind := range in.rule.intermediaries {
		for _, o := range d.find(kind, lookup.Purpose{}) {
			if d.ownedBySuccessor(o) {
				d.successor[o.UID] = true
			} else {
				in.History.owned[kind.Kind+"/"+o.Name] = true
			}
		}
	}
	left := slices.DeleteFunc(d.find(kinds.Pod, lookup.Purpose{Input: "wait-for-old-pods"}), d.stays)
	switch {
	case d.loading:
		return lookup.Reading("pods")
	case len(left) > 0:
		return verdict.Pendingf(verdict.PodsRemain, "it is deleted; still waiting for %s", namePods(left))
	}
	return verdict.Metf("its pods are gone")
}

// ownerWalk is one walk from a deleted object down to its pods.
type ownerWalk struct {
	*Input
	// successor holds the UID of a new object with the same name, and the UIDs of the objects that it owns.
	successor map[string]bool
	loading   bool
}

func (d *ownerWalk) find(kind kinds.Resource, why lookup.Purpose) []*object.Object {
	var all []*object.Object
	distinct := map[*object.Object]bool{}
	for owner := range d.History.owned {
		found, access := d.Related.Find(lookup.Query{Kind: kind, Namespace: d.Key.Namespace, Owner: owner, Purpose: why})
		d.loading = d.loading || access == lookup.Loading
		for _, o := range found {
			if !distinct[o] {
				distinct[o], all = true, append(all, o)
			}
		}
	}
	return all
}

func (d *ownerWalk) ownedBySuccessor(o *object.Object) bool {
	return slices.ContainsFunc(o.Owners, func(owner object.Owner) bool { return d.successor[owner.UID] })
}

// stays reports whether a pod is not going to be deleted: it belongs to the new object with the same name, or its
// ReplicaSet was orphaned by --cascade=orphan.
func (d *ownerWalk) stays(pod *object.Object) bool {
	if owner := pod.Controller(); owner.Kind == "ReplicaSet" && d.Kind.Is(kinds.Deployment) && !pod.Terminating() {
		sets, _ := d.Related.Find(lookup.Query{Kind: kinds.ReplicaSet, Namespace: pod.Namespace, Name: owner.Name})
		if len(sets) == 1 && len(sets[0].Owners) == 0 && !sets[0].Terminating() {
			return true
		}
	}
	return d.ownedBySuccessor(pod)
}
