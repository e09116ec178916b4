package podhealth

import (
	"time"

	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

const (
	// longestProof is how long a container that has crashed must run, at most, to count as ready.
	longestProof = time.Minute
	// unprobedProof times no-probe-delay is how long one with no readiness probe must run after a crash, and at most on a
	// busy node. There the kubelet can report a container as running for over ten seconds after it has exited.
	unprobedProof = 4
	// exitLag times the lag with which a kubelet reported a start is allowed for its report of an exit.
	exitLag = 3
)

// StillStarting reports whether a Ready pod has a container that has not run for long enough to be trusted: one with
// no readiness probe, or one that has crashed. The verdict's Recheck is how much longer the pod needs.
func (j *Judge) StillStarting(pod *object.Object) (v verdict.Verdict, starting bool) {
	if j.Grace.Once {
		return v, false
	}
	for run := range pod.Pod.Runs() {
		if run.State.Running == nil || !run.Lasting() {
			continue
		}
		// startedAt is cut to the second, and is by the node's clock. It cannot be later than when kubewait heard of it.
		started := run.State.Running.StartedAt.Time().Add(time.Second)
		if !pod.Seen.IsZero() && pod.Seen.Before(started) {
			started = pod.Seen
		}
		ran := j.Now.Sub(started)
		// The first second of the lag may be no more than what was cut from startedAt.
		lag := max(0, run.State.Running.ReportLag-time.Second)
		left := min(j.NoProbeDelay+exitLag*lag, unprobedProof*j.NoProbeDelay) - ran
		if run.Spec.ReadinessProbe == nil && j.NoProbeDelay > 0 && left > v.Recheck {
			v = verdict.Pendingf(verdict.Starting, "a container with no readiness probe is not yet known to have run for %s", j.NoProbeDelay).
				WithAdvice("add a readiness probe, or lower no-probe-delay")
			v.Recheck = left
		}
		last, crashed := pod.Pod.LastCrash(run)
		proof := last + j.NoProbeDelay
		if run.Spec.ReadinessProbe == nil {
			proof = max(proof, unprobedProof*j.NoProbeDelay)
		}
		if proof = min(proof, longestProof); crashed && proof-ran > v.Recheck {
			v = verdict.Pendingf(verdict.Starting, "container %q has restarted after a run of %s, and has not yet stayed up for %s", run.Name, last, proof)
			v.Recheck = proof - ran
		}
	}
	return v, v.Recheck > 0
}

// IsSettled reports whether a pod is Ready, and has been for long enough.
func (j *Judge) IsSettled(pod *object.Object) bool {
	_, starting := j.StillStarting(pod)
	return pod.Pod.Ready() && !starting
}

// ReadyCount counts Ready pods, and those of them that have run for long enough.
type ReadyCount struct {
	Ready, Settled int
	// Starting is the verdict on the pod that will settle next.
	Starting verdict.Verdict
}

// CountReady counts the pods that are not terminating.
func (j *Judge) CountReady(pods []*object.Object) (count ReadyCount) {
	for _, pod := range pods {
		if pod.Terminating() || !pod.Pod.Ready() {
			continue
		}
		count.Ready++
		switch v, starting := j.StillStarting(pod); {
		case !starting:
			count.Settled++
		case count.Starting.Recheck == 0 || v.Recheck < count.Starting.Recheck:
			count.Starting = v
		}
	}
	return count
}
