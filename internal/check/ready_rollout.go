package check

import (
	"fmt"
	"slices"
	"strings"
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
		} else if v.State == verdict.Met && v.Wanted > 0 && !e.Once {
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
	count := e.countReady(pods.current)
	if toUpdate < wanted && count.ready >= toUpdate { // a partition and OnDelete keep old pods
		count = e.countReady(slices.Concat(pods.current, pods.old))
	}
	switch {
	case pods.access == Loading:
		return loading("pods").WithCountsOf(v)
	case count.ready < wanted:
		return verdict.Pendingf(verdict.RollingOut, "%d/%d of its pods are Ready", count.ready, wanted).WithCountsOf(v)
	case count.settled < wanted:
		return count.starting.WithCountsOf(v)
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
	count := e.countReady(pods.current)
	v := verdict.Pendingf(verdict.RollingOut, "%d/%d current pods are Ready, and the quorum is %d", count.ready, status.Wanted, needed)
	switch {
	case count.settled >= needed:
		v.State, v.Reason = verdict.Met, verdict.Reason{}
	case count.ready >= needed:
		v = count.starting
	case needed > status.Wanted:
		v.Hint = fmt.Sprintf("a quorum of %d is more than the %s that it wants", needed, verdict.Count(status.Wanted, "replica"))
	}
	v.Ready, v.Wanted = count.ready, status.Wanted
	return v
}

// readyCount counts Ready pods, and those of them that have run for long enough.
type readyCount struct {
	ready, settled int
	// starting is the verdict on the pod that will settle next.
	starting verdict.Verdict
}

func (e *evaluation) countReady(pods []*object.Object) (count readyCount) {
	for _, pod := range pods {
		if pod.Terminating() || !pod.Pod.Ready() {
			continue
		}
		count.ready++
		switch v, starting := e.stillStarting(pod); {
		case !starting:
			count.settled++
		case count.starting.Recheck == 0 || v.Recheck < count.starting.Recheck:
			count.starting = v
		}
	}
	return count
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
		return verdict.Pendingf(verdict.PodsRemain, "%s; still departing: %s", v.Message, namePods(left)).WithCountsOf(v)
	}
	return v
}

// workloadFailure reads a passed progress deadline, and pods that the controller cannot create.
func workloadFailure(e *evaluation) verdict.Verdict {
	deadline, replicas := e.Current("Progressing"), e.Current("ReplicaFailure")
	exceeded := deadline.Reason == "ProgressDeadlineExceeded"
	exceededFor := e.History.lasted("Progressing", exceeded, e.Now)
	refusedFor := e.History.lasted("ReplicaFailure", replicas.True(), e.Now)
	allowance, quotaHeld := e.quotaAllowance(replicas, refusedFor)
	var crash verdict.Verdict
	var lasted time.Duration
	switch {
	case exceeded && deadline.Changed.Time().After(e.Began):
		crash = verdict.Failedf(verdict.Fault(deadline.Reason), "it has %s", deadline)
		return crash
	case quotaHeld && !exceeded:
		return verdict.Pendingf(verdict.RollingOut, "its terminating pods still hold the quota that new ones need")
	case replicas.True():
		crash, lasted = verdict.Pendingf(verdict.Fault("ReplicaFailure"), "it cannot create pods: %s", replicas.Message), refusedFor-allowance
	case exceeded:
		crash, lasted = verdict.Pendingf(verdict.Fault(deadline.Reason), "it has %s", deadline), exceededFor
	default:
		return crash
	}
	if e.outOfGrace(lasted, &crash) {
		crash.State, crash.Advice = verdict.Failed, e.graceAdvice()
	}
	return crash
}

// quotaAllowance is how much longer than error-grace a ReplicaFailure is tolerated, because the workload's own
// terminating pods hold the quota or have held it. held is set while they do. The controller's retries back off in
// that time, so it gets twice as long again to try once more.
func (e *evaluation) quotaAllowance(failure object.Condition, failedFor time.Duration) (allowance time.Duration, held bool) {
	h := e.History
	if !failure.True() || !strings.Contains(failure.Message, "exceeded quota") {
		h.quotaAllowance, h.quotaHeld = 0, false
		return 0, false
	}
	held = slices.ContainsFunc(e.pods(Purpose{Advisory: true}).old, (*object.Object).Terminating)
	if held || h.quotaHeld {
		h.quotaAllowance = 3 * max(failedFor, e.Now.Sub(failure.Changed.Time()))
	}
	h.quotaHeld = held
	return h.quotaAllowance, held
}
