package check

import (
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// unschedulable is fail-on's word for a current pod that the scheduler has found no node for.
type unschedulable struct{}

func (unschedulable) evaluate(s *scene) verdict.Verdict {
	for _, pod := range s.pods(Purpose{Input: "fail-on=unschedulable"}).current {
		if c := notScheduled(pod); c.Reason == "Unschedulable" {
			v := verdict.Metf("pod/%s is unschedulable", pod.Name)
			v.Reason = c.Reason
			return v
		}
	}
	return verdict.Verdict{}
}

func notScheduled(pod *object.Object) object.Condition {
	if c := pod.Pod.Status.Conditions.Get("PodScheduled"); c.False() {
		return c
	}
	return object.Condition{}
}
