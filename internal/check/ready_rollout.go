package check

import (
	"fmt"
	"time"

	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// rolloutReady is `ready` for a workload: what its status says, and then what only its pods can show.
func rolloutReady(status func(*evaluation, *workload) verdict.Verdict) func(*evaluation) verdict.Verdict {
	return decoded(func(e *evaluation, w *workload) verdict.Verdict {
		v := status(e, w)
		if quorum, ok := e.podQuorum(); ok {
			if _, behind := e.Unobserved(); !behind {
				v = e.enoughPods(quorum, v)
			}
		} else if v.State == verdict.Met && v.Wanted > 0 && e.probeDelay() > 0 {
			v = e.checkPods(w, v)
		}
		if v.State == verdict.Met && e.WaitForOldPods {
			v = e.checkOldPodsGone(v)
		}
		return v
	})
}

// checkPods holds back a workload whose status is complete until each of its pods has been seen ready for long enough.
// Counting them is what keeps a pod cache that lags, and so is empty, from passing.
func (e *evaluation) checkPods(w *workload, v verdict.Verdict) verdict.Verdict {
	pods := e.pods(Purpose{})
	if pods.access == Denied {
		return v
	}
	wanted, toUpdate := w.wanted(e.Kind.Kind)
	ready, settled, left := e.countReady(pods.current)
	if toUpdate < wanted {
		readyOld, settledOld, leftOld := e.countReady(pods.old)
		if ready >= toUpdate {
			ready, settled, left = ready+readyOld, settled+settledOld, max(left, leftOld)
		}
	}
	switch {
	case pods.access == Loading:
		return loading("pods").WithCountsOf(v)
	case ready < wanted:
		return verdict.Pendingf(rollingOut, "%d/%d of its pods are Ready", ready, wanted).WithCountsOf(v)
	case settled < wanted:
		return e.settling(left).WithCountsOf(v)
	}
	return v
}

func (e *evaluation) enoughPods(quorum Quorum, status verdict.Verdict) verdict.Verdict {
	pods := e.pods(Purpose{Input: "quorum"})
	if pods.access != Known {
		return loading("pods").WithCountsOf(status)
	}
	needed := quorum.Of(status.Wanted)
	if needed == 0 {
		return status
	}
	ready, settled, left := e.countReady(pods.current)
	v := verdict.Pendingf(rollingOut, "%d/%d current pods are Ready, and the quorum is %d", ready, status.Wanted, needed)
	switch {
	case settled >= needed:
		v.State, v.Reason = verdict.Met, ""
	case ready >= needed:
		v = e.settling(left)
	case needed > status.Wanted:
		v.Hint = fmt.Sprintf("a quorum of %d is more than the %s that it wants", needed, verdict.Count(status.Wanted, "replica"))
	}
	v.Ready, v.Wanted = ready, status.Wanted
	return v
}

// countReady counts Ready pods, and those of them past no-probe-delay. next is when one more will be.
func (e *evaluation) countReady(pods []*object.Object) (ready, settled int, next time.Duration) {
	for _, pod := range pods {
		if pod.Terminating() || !pod.Pod.Ready() {
			continue
		}
		ready++
		if left := e.untilReady(pod); left <= 0 {
			settled++
		} else if next == 0 || left < next {
			next = left
		}
	}
	return ready, settled, next
}

func (e *evaluation) checkOldPodsGone(v verdict.Verdict) verdict.Verdict {
	pods := e.pods(Purpose{Input: "wait-for-old-pods"})
	if pods.access != Known {
		return loading("pods").WithCountsOf(v)
	}
	var left []*object.Object
	for _, pod := range pods.old {
		// A partition and OnDelete keep old pods on purpose, and an evicted one stays until it is collected.
		if pod.Terminating() || e.Kind.Kind == "Deployment" && !pod.Pod.Finished() {
			left = append(left, pod)
		}
	}
	if len(left) > 0 {
		return verdict.Pendingf("PodsRemain", "%s; still departing: %s", v.Message, namePods(left)).WithCountsOf(v)
	}
	return v
}

// workloadFailure reads a passed progress deadline, and pods that the controller cannot create.
func workloadFailure(e *evaluation) verdict.Verdict {
	deadline, replicas := e.Current("Progressing"), e.Current("ReplicaFailure")
	exceeded := deadline.Reason == "ProgressDeadlineExceeded"
	exceededFor := e.History.lasted("Progressing", exceeded, e.Now)
	refusedFor := e.History.lasted("ReplicaFailure", replicas.True(), e.Now)
	var crash verdict.Verdict
	var lasted time.Duration
	switch {
	case exceeded && deadline.Changed.Time().After(e.Began):
		crash = verdict.Failedf(deadline.Reason, "it has %s", deadline)
		crash.Advice = "raise its progressDeadlineSeconds; " + failFastAdvice
		return crash
	case replicas.True():
		crash, lasted = verdict.Pendingf("ReplicaFailure", "it cannot create pods: %s", replicas.Message), refusedFor
	case exceeded:
		crash, lasted = verdict.Pendingf(deadline.Reason, "it has %s", deadline), exceededFor
	default:
		return crash
	}
	if e.outOfGrace(lasted, &crash) {
		crash.State, crash.Advice = verdict.Failed, e.graceAdvice()
	}
	return crash
}
