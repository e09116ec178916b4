package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/podhealth"
	"github.com/kubewait/kubewait/internal/workload"
)

// podsOf returns the object's pods. For a custom resource those are the pods that it owns directly.
func podsOf(in *Input, why lookup.Purpose) workload.PodSet {
	set := workload.PodSet{Access: lookup.Known}
	switch {
	case in.rule.Pods != nil:
		set = in.rule.Pods(in, why)
	case in.Kind.Custom():
		set = workload.OwnedPods(in.workload(), nil, why)
	}
	if set.Access == lookup.Known && len(set.Current)+len(set.Old) == 0 && in.IsInTree && hasAvailablePods(in) {
		set.Access, in.hasHiddenPods = lookup.Denied, true
	}
	if set.Access != lookup.Known {
		set.Current, set.Old = nil, nil
	}
	return set
}

// hasAvailablePods reports whether a workload's status counts available pods. Argo CD writes the resource tree before
// it calls an Application healthy. So if the tree has none of those pods, Argo CD is hiding them.
func hasAvailablePods(in *Input) bool {
	w, _ := object.As[workload.Replicated](in.Object)
	return in.rule.Pods != nil && w.Status.Available+w.Status.NodesAvailable > 0
}

// workload converts the input for package workload.
func (in *Input) workload() workload.Subject {
	return workload.Subject{Subject: in.Subject, Key: in.Key, Related: in.Related, IsOneOfMany: in.Origin != Named}
}

// namePods names the first of some pods and counts the rest.
func namePods(pods []*object.Object) string {
	first := slices.MinFunc(pods, func(a, b *object.Object) int { return cmp.Compare(a.Name, b.Name) })
	if len(pods) == 1 {
		return "pod/" + first.Name
	}
	return fmt.Sprintf("pod/%s and %d more", first.Name, len(pods)-1)
}

// podJudge returns a podhealth.Judge with this judgement's settings.
func (in *Input) podJudge() *podhealth.Judge {
	return &podhealth.Judge{
		MaxRestarts: in.MaxRestarts, NoProbeDelay: in.NoProbeDelay, Grace: in.grace(),
		Began: in.Began, Now: in.Now, Delivery: in.delivery, IsHook: in.IsHook, Others: in.Others,
	}
}
