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

func inPhase(phases ...string) func(*evaluation) verdict.Verdict {
	return func(e *evaluation) verdict.Verdict {
		phase := e.Object.Status().Phase
		if slices.Contains(phases, phase) {
			return verdict.Metf("it is %s", phase)
		}
		return verdict.Pendingf(verdict.NotReady, "it is %s, not %s", cmp.Or(phase, "in no phase"), strings.Join(phases, " or "))
	}
}

func hasCondition(kind string) func(*evaluation) verdict.Verdict {
	return func(e *evaluation) verdict.Verdict {
		return condition.Status{Type: kind, Status: "True"}.Evaluate(e.Subject)
	}
}

// autoscalerReady asks only that the controller has looked: an HPA reports no generation, and its metrics come late.
func autoscalerReady(e *evaluation) verdict.Verdict {
	// autoscaling/v1 has no conditions, and carries them in an annotation.
	if len(e.Object.Status().Conditions) == 0 && e.Object.Annotation("autoscaling.alpha.kubernetes.io/conditions") == "" {
		return verdict.Pendingf(verdict.NotObserved, "its controller has not reported a condition yet")
	}
	v := verdict.Metf("its controller has seen it")
	for _, kind := range []string{"ScalingActive", "AbleToScale"} {
		if c := e.Object.Status().Conditions.Get(kind); c.False() {
			v.Note = "it has " + c.String()
		}
	}
	return v
}

func budgetReady(e *evaluation) verdict.Verdict {
	if v, behind := e.Unobserved(); behind {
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

func pvcReady(e *evaluation, c *pvc) verdict.Verdict {
	v := inPhase("Bound")(e).WithNote(resizeNote(e.Object))
	// The scheduler names a node once a pod uses the claim; from then on it is the provisioner that is awaited.
	consumed := e.Object.Annotation("volume.kubernetes.io/selected-node") != ""
	if e.Object.Status().Phase != "Pending" || c.Spec.StorageClass == "" || c.Spec.Volume != "" || consumed {
		return v
	}
	classes, _ := e.Related.Find(Query{Kind: kinds.StorageClass, Name: c.Spec.StorageClass})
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
