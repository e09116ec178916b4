package check

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/quote"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/internal/workload"
)

// rolloutReady is `ready` for a workload. It checks the status first, and then the pods.
func rolloutReady(in *Input, w *workload.Replicated) verdict.Verdict {
	v := in.rule.status(in, w)
	if quorum, ok := podQuorum(in); ok {
		if _, behind := in.Unobserved(); !behind {
			v = enoughPods(in, quorum, v)
		}
	} else if v.State == verdict.Met && v.Wanted > 0 && !in.Once {
		v = checkPods(in, w, v)
	}
	if v.State == verdict.Met && in.WaitForOldPods {
		v = checkOldPodsGone(in, v)
	}
	return v
}

// checkPods keeps a workload whose status is complete pending until its pods have been Ready for long enough. It counts
// the pods, so that a pod cache that lags and is still empty cannot pass.
func checkPods(in *Input, w *workload.Replicated, v verdict.Verdict) verdict.Verdict {
	pods := podsOf(in, lookup.Purpose{})
	if pods.Access == lookup.Denied {
		return v
	}
	wanted, toUpdate := w.Wanted(in.Kind.Kind)
	count := in.podJudge().CountReady(pods.Current)
	if toUpdate < wanted && count.Ready >= toUpdate { // a partition and OnDelete keep old pods
		count = in.podJudge().CountReady(slices.Concat(pods.Current, pods.Old))
	}
	switch {
	case pods.Access == lookup.Loading:
		return lookup.Reading("pods").WithCountsOf(v)
	case count.Ready < wanted:
		return verdict.Pendingf(verdict.RollingOut, "%d of %d pods are ready", count.Ready, wanted).WithCountsOf(v)
	case count.Settled < wanted:
		return count.Starting.WithCountsOf(v)
	}
	return v
}

// awaitCurrentPods keeps a custom workload whose status is ready pending until its pods have been Ready for long
// enough.
func awaitCurrentPods(in *Input, v verdict.Verdict) verdict.Verdict {
	pods := slices.DeleteFunc(podsOf(in, lookup.Purpose{}).Current, func(pod *object.Object) bool { return pod.Pod.Finished() })
	switch count := in.podJudge().CountReady(pods); {
	case count.Ready < min(len(pods), v.Wanted):
		return verdict.Pendingf(verdict.RollingOut, "%d of %d pods are ready", count.Ready, len(pods)).WithCountsOf(v)
	case count.Settled < min(len(pods), v.Wanted):
		return count.Starting.WithCountsOf(v)
	}
	return v
}

func enoughPods(in *Input, quorum Quorum, status verdict.Verdict) verdict.Verdict {
	pods := podsOf(in, lookup.Purpose{Input: "quorum"})
	if pods.Access != lookup.Known {
		return lookup.Reading("pods").WithCountsOf(status)
	}
	needed := quorum.Of(status.Wanted)
	if needed == 0 {
		return status
	}
	count := in.podJudge().CountReady(pods.Current)
	v := verdict.Pendingf(verdict.RollingOut, "%d/%d current pods are Ready, and the quorum is %d", count.Ready, status.Wanted, needed)
	switch {
	case count.Settled >= needed:
		v.State, v.Reason = verdict.Met, verdict.Reason{}
	case count.Ready >= needed:
		v = count.Starting
	case needed > status.Wanted:
		v.Hint = fmt.Sprintf("a quorum of %d is more than the %s that it wants", needed, verdict.Count(status.Wanted, "replica"))
	}
	v.Ready, v.Wanted = count.Ready, status.Wanted
	return v
}

func checkOldPodsGone(in *Input, v verdict.Verdict) verdict.Verdict {
	pods := podsOf(in, lookup.Purpose{Input: "wait-for-old-pods"})
	if pods.Access != lookup.Known {
		return lookup.Reading("pods").WithCountsOf(v)
	}
	var left []*object.Object
	for _, pod := range pods.Old {
		// A partition and OnDelete keep old pods on purpose, and an evicted pod stays until it is garbage collected.
		if pod.Terminating() || in.Kind.Kind == "Deployment" && !pod.Pod.Finished() {
			left = append(left, pod)
		}
	}
	if len(left) > 0 {
		return verdict.Pendingf(verdict.PodsRemain, "%s; still departing: %s", v.Message, namePods(left)).WithCountsOf(v)
	}
	return v
}

// workloadFailure reports ProgressDeadlineExceeded and ReplicaFailure. A deadline that passes during the wait fails at
// once. A deadline that had already passed, and a ReplicaFailure, get error-grace.
func workloadFailure(in *Input) verdict.Verdict {
	deadline, replicas := in.Current("Progressing"), in.Current("ReplicaFailure")
	exceeded := deadline.Reason == "ProgressDeadlineExceeded"
	exceededFor := in.History.lasted("Progressing", exceeded, in.Now)
	refusedFor := in.History.lasted("ReplicaFailure", replicas.True(), in.Now)
	allowance, quotaHeld := quotaAllowance(in, replicas, refusedFor)
	var crash verdict.Verdict
	var lasted time.Duration
	switch {
	case exceeded && deadline.Changed.Time().After(in.Began):
		crash = verdict.Failedf(verdict.Fault(deadline.Reason), "it has made no progress within its deadline: %s", deadline.SafeMessage())
		return crash
	case quotaHeld && !exceeded:
		return verdict.Pendingf(verdict.RollingOut, "its terminating pods still hold the quota that new ones need")
	case replicas.True():
		crash, lasted = verdict.Pendingf(verdict.Fault("ReplicaFailure"), "it cannot create pods: %s", quote.WithoutData(replicas.Message)), refusedFor-allowance
	case exceeded:
		crash, lasted = verdict.Pendingf(verdict.Fault(deadline.Reason), "it has made no progress within its deadline: %s", deadline.SafeMessage()), exceededFor
	default:
		return crash
	}
	if in.grace().IsOver(lasted, &crash) {
		crash.State, crash.Advice = verdict.Failed, in.grace().Advice()
	}
	return crash
}

// quotaAllowance returns how much longer than error-grace a ReplicaFailure is tolerated, when the workload's own
// terminating pods have used up the quota. held is set while such pods exist. The controller backs off while it is
// refused, so the allowance is three times the time that the quota was held: that time itself, and twice as much for
// the next retry.
func quotaAllowance(in *Input, failure object.Condition, failedFor time.Duration) (allowance time.Duration, held bool) {
	h := in.History
	if !failure.True() || !strings.Contains(failure.Message, "exceeded quota") {
		h.quotaAllowance, h.quotaHeld = 0, false
		return 0, false
	}
	held = slices.ContainsFunc(podsOf(in, lookup.Purpose{Advisory: true}).Old, (*object.Object).Terminating)
	if held || h.quotaHeld {
		h.quotaAllowance = 3 * max(failedFor, in.Now.Sub(failure.Changed.Time()))
	}
	h.quotaHeld = held
	return h.quotaAllowance, held
}
