package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
)

func inPhase(phases ...string) func(*scene) Verdict {
	return func(s *scene) Verdict {
		phase := s.Object.Status().Phase
		if slices.Contains(phases, phase) {
			return met("it is %s", phase)
		}
		return pending("NotReady", "it is %s, not %s", cmp.Or(phase, "in no phase"), strings.Join(phases, " or "))
	}
}

func hasCondition(kind string) func(*scene) Verdict {
	return statusCondition{kind: kind, status: "True"}.evaluate
}

// autoscalerReady asks only that the controller has looked: an HPA reports no generation, and its metrics come late.
func autoscalerReady(s *scene) Verdict {
	// autoscaling/v1 has no conditions, and carries them in an annotation.
	if len(s.Object.Status().Conditions) == 0 && s.Object.Annotation("autoscaling.alpha.kubernetes.io/conditions") == "" {
		return pending("NotObserved", "its controller has not reported a condition yet")
	}
	v := met("its controller has seen it")
	for _, kind := range []string{"ScalingActive", "AbleToScale"} {
		if c := s.Object.Status().Conditions.Get(kind); c.False() {
			v.Note = "it has " + c.String()
		}
	}
	return v
}

func budgetReady(s *scene) Verdict {
	if v, behind := s.unobserved(); behind {
		return v
	}
	return met("its controller has seen it")
}

type claim struct {
	Spec struct {
		StorageClass string `json:"storageClassName"`
		Volume       string `json:"volumeName"`
	} `json:"spec"`
}

func claimReady(s *scene, c *claim) Verdict {
	v := inPhase("Bound")(s)
	// The scheduler names a node once a pod uses the claim; from then on it is the provisioner that is awaited.
	consumed := s.Object.Annotation("volume.kubernetes.io/selected-node") != ""
	if s.Object.Status().Phase != "Pending" || c.Spec.StorageClass == "" || c.Spec.Volume != "" || consumed {
		return v
	}
	classes, access := s.Related.Find(Query{Kind: kinds.StorageClass, Name: c.Spec.StorageClass})
	if len(classes) == 0 {
		if access == Known {
			v.Message += `; its StorageClass "` + c.Spec.StorageClass + `" does not exist`
		}
		return v
	}
	class, _ := object.As[struct {
		Mode string `json:"volumeBindingMode"`
	}](classes[0])
	if class.Mode == "WaitForFirstConsumer" {
		return met("it is Pending").noting("it is bound only when a pod first uses it")
	}
	return v
}
