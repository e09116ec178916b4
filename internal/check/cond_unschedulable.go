package check

import "github.com/kubewait/kubewait/internal/object"

// unschedulable is fail-on's word for a current pod that the scheduler has found no node for.
type unschedulable struct{}

func (unschedulable) evaluate(s *scene) Verdict {
	for _, pod := range s.pods(Purpose{Input: "fail-on=unschedulable"}).current {
		if c := notScheduled(pod); c.Reason == "Unschedulable" {
			v := met("pod/%s is unschedulable", pod.Name)
			v.Reason = c.Reason
			return v
		}
	}
	return Verdict{}
}

func notScheduled(pod *object.Object) object.Condition {
	if c := pod.Pod.Status.Conditions.Get("PodScheduled"); c.False() {
		return c
	}
	return object.Condition{}
}
