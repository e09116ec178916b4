package check

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

func podReady(e *evaluation) verdict.Verdict {
	pod := e.Object.Pod
	if pod == nil {
		return verdict.Pendingf("Malformed", "it does not have the form of a Pod")
	}
	if pod.Status.Phase == "Succeeded" {
		return verdict.Verdict{State: verdict.Met, Message: "it has succeeded"}
	}
	if pod.Status.Phase == "Failed" || !pod.Ready() {
		return verdict.Pendingf("NotReady", "it is %s and not Ready", cmp.Or(pod.Status.Phase, "Pending"))
	}
	if v, stale := e.Stale(pod.Status.Observed); stale {
		return v
	}
	if left := e.untilReady(e.Object); left > 0 {
		return e.settling(left)
	}
	return verdict.Verdict{State: verdict.Met, Message: "it is Ready"}
}

func (e *evaluation) probeDelay() time.Duration {
	if e.Once {
		return 0
	}
	return e.NoProbeDelay
}

// untilReady is how much longer the pod's containers without a readiness probe have to run.
func (e *evaluation) untilReady(pod *object.Object) (left time.Duration) {
	if e.probeDelay() == 0 {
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
		left = max(left, started.Add(e.NoProbeDelay).Sub(e.Now))
	}
	return left
}

func (e *evaluation) settling(left time.Duration) verdict.Verdict {
	v := verdict.Pendingf("Starting", "a container with no readiness probe has run for less than %s", e.NoProbeDelay)
	v.Advice = "add a readiness probe, or lower no-probe-delay"
	v.Recheck = left
	return v
}

// leftOut picks the pods of a selection that will never be ready and are nobody's fault.
func (e *evaluation) leftOut() (verdict.Verdict, bool) {
	if e.Origin != Selected || e.Object == nil || e.Object.Pod == nil || e.Deletes() ||
		!e.wants(condition.Is[condition.Ready]) && !e.wants(condition.Is[condition.Status]) {
		return verdict.Verdict{}, false
	}
	status, owner := &e.Object.Pod.Status, e.Object.Controller()
	v := verdict.Verdict{State: verdict.LeftOut}
	switch {
	case e.Object.Terminating() && e.WaitForOldPods:
		return e.stillThere(), true
	case e.Object.Terminating():
		v.Message = "it is terminating"
	case status.Phase == "Succeeded" && slices.ContainsFunc(e.For, condition.IsTrue("Ready")):
		v.Message = "it has succeeded"
	case status.Phase == "Failed" && owner.UID != "":
		v.Message = fmt.Sprintf("it has failed (%s), and belongs to %s %s", cmp.Or(status.Reason, "Error"), owner.Kind, owner.Name)
	default:
		return verdict.Verdict{}, false
	}
	if status.Phase == "Failed" && owner.Kind == "Job" && e.FailFast {
		jobs, _ := e.Related.Find(Query{Kind: kinds.Job, Namespace: e.Key.Namespace, Name: owner.Name, Purpose: Purpose{Advisory: true}})
		if len(jobs) == 1 && jobs[0].UID == owner.UID && jobResult(jobs[0]).Type == "Failed" {
			// The Reason tells the caller that the wait has failed if nothing else matches.
			result := jobResult(jobs[0])
			v.Reason, v.Message = cmp.Or(result.Reason, "JobFailed"), fmt.Sprintf("its Job %s has %s", owner.Name, result)
			v.Problems, v.FromRelated = e.podProblems([]*object.Object{e.Object}, &v), true
		}
	}
	return v, true
}

func podFailure(e *evaluation) verdict.Verdict {
	switch pod := e.Object.Pod; {
	case pod == nil:
	case pod.Status.Phase == "Failed" && (e.Origin != Selected || e.Object.Controller().UID == ""):
		return verdict.Failedf(cmp.Or(pod.Status.Reason, "PodFailed"), "it is in phase Failed")
	case pod.Status.Phase == "Succeeded" && e.Origin != Selected && e.wants(condition.IsTrue("Ready")):
		return verdict.Failedf("PodCompleted", "it has succeeded, so it will never be Ready").WithAdvice("--for=ready accepts a pod that has succeeded")
	}
	return verdict.Verdict{}
}
