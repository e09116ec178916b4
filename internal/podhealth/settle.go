package podhealth

import (
	"time"

	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

const (
	// maxUptimeAfterCrash caps how long a container must run after a crash before it counts as ready.
	maxUptimeAfterCrash = time.Minute
	// unprobedDelayFactor multiplies no-probe-delay for a container without a readiness probe. The product is how long
	// the container must run after a crash, and the longest that it must run on a busy node. A busy kubelet can report
	// a container as running for over ten seconds after it has exited.
	unprobedDelayFactor = 4
	// exitLagFactor estimates how late a kubelet may report an exit, as a multiple of how late it reported the start. A
	// node that falls behind only after the start can still hide an exit for longer. Only a readiness probe rules that
	// out.
	exitLagFactor = 3
)

// StillStarting reports whether a Ready pod has a container that has not run long enough to be trusted. Kubernetes
// calls a container without a readiness probe Ready as soon as it starts, so such a container must run for
// no-probe-delay. A container that has crashed must outlive its last run by that delay. The verdict's Recheck is how
// much longer the pod needs. A single check (timeout: 0 or local) cannot wait, and so skips this test.
func (j *Judge) StillStarting(pod *object.Object) (v verdict.Verdict, starting bool) {
	if j.Grace.Once {
		return v, false
	}
	for run := range pod.Pod.Runs() {
		if run.State.Running == nil || !run.IsLongRunning() {
			continue
		}
		// startedAt is truncated to the second, and comes from the node's clock. Round it up, but not past the time
		// when kubewait received this version of the pod.
		started := run.State.Running.StartedAt.Time().Add(time.Second)
		if !pod.Seen.IsZero() && pod.Seen.Before(started) {
			started = pod.Seen
		}
		ran := j.Now.Sub(started)
		// Up to a second of the lag may come from the truncation of startedAt.
		lag := max(0, run.State.Running.ReportLag-time.Second)
		left := min(j.NoProbeDelay+exitLagFactor*lag, unprobedDelayFactor*j.NoProbeDelay) - ran
		if run.Spec.ReadinessProbe == nil && j.NoProbeDelay > 0 && left > v.Recheck {
			v = verdict.Pendingf(verdict.Starting, "a container has no readiness probe, so it must first run for %s", j.NoProbeDelay).
				WithAdvice("add a readiness probe, or lower no-probe-delay")
			v.Recheck = left
		}
		last, crashed := pod.Pod.LastCrash(run)
		uptime := last + j.NoProbeDelay
		if run.Spec.ReadinessProbe == nil {
			uptime = max(uptime, unprobedDelayFactor*j.NoProbeDelay)
		}
		if uptime = min(uptime, maxUptimeAfterCrash); crashed && uptime-ran > v.Recheck {
			v = verdict.Pendingf(verdict.Starting, "container %q has restarted after a run of %s, and has not yet stayed up for %s", run.Name, last, uptime)
			v.Recheck = uptime - ran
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

// CountReady counts the Ready pods that are not terminating.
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
