package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

func inPhase(phases ...string) func(*Input) verdict.Verdict {
	return func(in *Input) verdict.Verdict {
		phase := in.Object.Status().Phase
		if slices.Contains(phases, phase) {
			return verdict.Metf("it is %s", phase)
		}
		return verdict.Pendingf(verdict.NotReady, "it is %s, not %s", cmp.Or(phase, "in no phase"), strings.Join(phases, " or "))
	}
}

func hasCondition(kind string) func(*Input) verdict.Verdict {
	return func(in *Input) verdict.Verdict {
		return condition.Status{Type: kind, Status: "True"}.Evaluate(in.Subject)
	}
}

// autoscalerReady asks only that the controller has looked: an HPA reports no generation, and its metrics come late.
func autoscalerReady(in *Input) verdict.Verdict {
	// autoscaling/v1 has no conditions, and carries them in an annotation.
	if len(in.Object.Status().Conditions) == 0 && in.Object.Annotation("autoscaling.alpha.kubernetes.io/conditions") == "" {
		return verdict.Pendingf(verdict.NotObserved, "its controller has not reported a condition yet")
	}
	v := verdict.Metf("its controller has seen it")
	for _, kind := range []string{"ScalingActive", "AbleToScale"} {
		if c := in.Object.Status().Conditions.Get(kind); c.False() {
			v.Note = "it has " + c.String()
		}
	}
	return v
}

func budgetReady(in *Input) verdict.Verdict {
	if v, behind := in.Unobserved(); behind {
		return v
	}
	return verdict.Metf("its controller has seen it")
}

type pvc struct {
	Spec struct {
		StorageClass string `json:"storageClassName"`
		Volume       string `json:"volumeName"`
		Resources    struct {
			Requests storage `json:"requests"`
		} `json:"resources"`
	} `json:"spec"`
	Status struct {
		Capacity storage `json:"capacity"`
	} `json:"status"`
}

type storage struct {
	Storage string `json:"storage"`
}

func pvcReady(in *Input, c *pvc) verdict.Verdict {
	v := inPhase("Bound")(in).WithNote(resizeNote(in.Object))
	// The scheduler names a node once a pod uses the claim; from then on it is the provisioner that is awaited.
	consumed := in.Object.Annotation("volume.kubernetes.io/selected-node") != ""
	if in.Object.Status().Phase != "Pending" || c.Spec.StorageClass == "" || c.Spec.Volume != "" || consumed {
		return v
	}
	classes, _ := in.Related.Find(Query{Kind: kinds.StorageClass, Name: c.Spec.StorageClass})
	if len(classes) == 0 {
		return v
	}
	class, _ := object.As[struct {
		Mode string `json:"volumeBindingMode"`
	}](classes[0])
	if class.Mode == "WaitForFirstConsumer" {
		return verdict.Metf("it is Pending").WithNote("it is bound only when a pod first uses it")
	}
	return v
}
