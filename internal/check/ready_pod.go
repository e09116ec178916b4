package check

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

func podReady(s *scene) verdict.Verdict {
	pod := s.Object.Pod
	if pod == nil {
		return verdict.Pendingf("Malformed", "it does not have the form of a Pod")
	}
	if pod.Status.Phase == "Succeeded" {
		return verdict.Verdict{State: verdict.Met, Message: "it has succeeded"}
	}
	if pod.Status.Phase == "Failed" || !pod.Ready() {
		return verdict.Pendingf("NotReady", "it is %s and not Ready", cmp.Or(pod.Status.Phase, "Pending"))
	}
	if v, stale := s.stale(pod.Status.Observed); stale {
		return v
	}
	if left := s.unproven(s.Object); left > 0 {
		return s.settling(left)
	}
	return verdict.Verdict{State: verdict.Met, Message: "it is Ready"}
}

func (s *scene) probeDelay() time.Duration {
	if s.Once {
		return 0
	}
	return s.NoProbeDelay
}

// unproven is how much longer the pod's containers without a readiness probe have to run.
func (s *scene) unproven(pod *object.Object) (left time.Duration) {
	if s.probeDelay() == 0 {
		return 0
	}
	for run := range pod.Pod.Runs() {
		if run.State.Running == nil || run.Spec.ReadinessProbe != nil || !run.Lasting() {
			continue
		}
		// startedAt is cut to the second and is by the node's clock; it cannot be later than the news of it.
		started := run.State.Running.StartedAt.Time().Add(time.Second)
		if !pod.Seen.IsZero() && pod.Seen.Before(started) {
			started = pod.Seen
		}
		left = max(left, started.Add(s.NoProbeDelay).Sub(s.Now))
	}
	return left
}

func (s *scene) settling(left time.Duration) verdict.Verdict {
	v := verdict.Pendingf("Starting", "a container with no readiness probe has run for less than %s", s.NoProbeDelay)
	v.Advice = "add a readiness probe, or lower no-probe-delay"
	v.Recheck = left
	return v
}

// leftOut picks the pods of a selection that will never be ready and are nobody's fault.
func (s *scene) leftOut() (verdict.Verdict, bool) {
	if s.Origin != Selected || s.Object == nil || s.Object.Pod == nil || s.Deletes() ||
		!s.wants(is[ready]) && !s.wants(is[statusCondition]) {
		return verdict.Verdict{}, false
	}
	status, owner := &s.Object.Pod.Status, s.Object.Controller()
	v := verdict.Verdict{State: verdict.LeftOut}
	switch {
	case s.Object.Terminating() && s.WaitForOldPods:
		return s.stillThere(), true
	case s.Object.Terminating():
		v.Message = "it is terminating"
	case status.Phase == "Succeeded" && slices.ContainsFunc(s.For, isTrue("Ready")):
		v.Message = "it has succeeded"
	case status.Phase == "Failed" && owner.UID != "":
		v.Message = fmt.Sprintf("it has failed (%s), and belongs to %s %s", cmp.Or(status.Reason, "Error"), owner.Kind, owner.Name)
	default:
		return verdict.Verdict{}, false
	}
	if status.Phase == "Failed" && owner.Kind == "Job" && s.FailFast {
		jobs, _ := s.Related.Find(Query{Kind: kinds.Job, Namespace: s.Key.Namespace, Name: owner.Name, Purpose: Purpose{Advisory: true}})
		if len(jobs) == 1 && jobs[0].UID == owner.UID && jobResult(jobs[0]).Type == "Failed" {
			// The Reason tells the caller that the wait has failed if nothing else matches.
			result := jobResult(jobs[0])
			v.Reason, v.Message = cmp.Or(result.Reason, "JobFailed"), fmt.Sprintf("its Job %s has %s", owner.Name, result)
			v.Problems, v.FromRelated = s.podProblems([]*object.Object{s.Object}, &v), true
		}
	}
	return v, true
}
