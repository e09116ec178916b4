package check

import (
	"cmp"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/internal/workload"
)

// autoscalerReady requires that the HPA has a condition, that it has found its target, and that the target has
// minReplicas ready. It requires no more, because an HPA reports no observedGeneration and its metrics come late.
func autoscalerReady(in *Input) verdict.Verdict {
	conditions := autoscalerConditions(in.Object)
	if len(conditions) == 0 {
		return verdict.Pendingf(verdict.NotObserved, "its controller has not reported a condition yet")
	}
	switch v := autoscalerStuck(in, workload.PodSet{}); {
	case v.Reason.IsSet() && in.Origin == Managed: // an inventory can list an HPA long after its target was deleted
		return verdict.Metf("its controller has seen it").WithNote(v.Message)
	case v.Reason.IsSet():
		return v
	}
	if v := belowMinimum(in); v.Reason.IsSet() {
		return v
	}
	v := verdict.Metf("its controller has seen it")
	for _, kind := range []string{"ScalingActive", "AbleToScale"} {
		if c := conditions.Get(kind); c.False() {
			v.Note = "it has " + c.String()
		}
	}
	return v
}

// autoscalerConditions also reads autoscaling/v1, which carries them in an annotation.
func autoscalerConditions(o *object.Object) object.Conditions {
	if text := o.Annotation("autoscaling.alpha.kubernetes.io/conditions"); text != "" {
		return object.ConditionsOf(object.ParseValue([]byte(text)))
	}
	return o.Status().Conditions
}

func autoscalerStuck(in *Input, _ workload.PodSet) verdict.Verdict {
	if c := autoscalerConditions(in.Object).Get("AbleToScale"); c.False() && c.Reason == "FailedGetScale" {
		return verdict.Pendingf(verdict.Fault(c.Reason), "it cannot find its target: %s", c.SafeMessage()).
			WithAdvice("check the kind and the name in its scaleTargetRef")
	}
	return verdict.Verdict{}
}

type autoscaler struct {
	Spec struct {
		Minimum *int `json:"minReplicas"`
		Target  struct {
			APIVersion string `json:"apiVersion"`
			Kind       string `json:"kind"`
			Name       string `json:"name"`
		} `json:"scaleTargetRef"`
	} `json:"spec"`
	Status struct {
		Replicas int `json:"currentReplicas"`
	} `json:"status"`
}

// belowMinimum is pending while the HPA's target has fewer ready replicas than minReplicas. A target that is scaled to
// zero passes, because an HPA does not scale it. If kubewait cannot count the target's pods, the HPA's
// status.currentReplicas is used.
func belowMinimum(in *Input) verdict.Verdict {
	a, _ := object.As[autoscaler](in.Object)
	target, minimum, have := a.Spec.Target, *cmp.Or(a.Spec.Minimum, new(1)), a.Status.Replicas
	isOff := autoscalerConditions(in.Object).Get("ScalingActive").Reason == "ScalingDisabled"
	ref := object.Ref{Kind: kinds.Ref{APIVersion: target.APIVersion, Kind: target.Kind}, Key: object.Key{Namespace: in.Key.Namespace, Name: target.Name}}
	if in.excludesChild(ref) {
		return verdict.Verdict{}
	}
	scaled, access := in.view().Get(ref, lookup.Purpose{Optional: true})
	switch {
	case access == lookup.Loading:
		return lookup.Reading("target")
	case scaled.Object != nil && in.Kinds.For(scaled.Kind).Pods != nil:
		w, _ := object.As[workload.Replicated](scaled.Object)
		wanted, _ := w.Wanted(scaled.Kind.Kind)
		have, isOff = w.Status.Ready, wanted == 0
	}
	if have >= minimum || isOff {
		return verdict.Verdict{}
	}
	return verdict.Pendingf(verdict.AwaitingPods, "its minimum is %d, and %s has %s", minimum, ref, verdict.Count(have, "ready replica"))
}
