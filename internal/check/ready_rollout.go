package check

import (
	"fmt"
	"time"

	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// rollout is `ready` for a workload: what its status says, and then what only its pods can show.
func rollout(status func(*scene, *workload) verdict.Verdict) func(*scene) verdict.Verdict {
	return view(func(s *scene, w *workload) verdict.Verdict {
		v := status(s, w)
		if quorum, ok := s.podQuorum(); ok {
			if _, behind := s.unobserved(); !behind {
				v = s.enoughPods(quorum, v)
			}
		} else if v.State == verdict.Met && v.Wanted > 0 && s.probeDelay() > 0 {
			v = s.provenPods(w, v)
		}
		if v.State == verdict.Met && s.WaitForOldPods {
			v = s.drained(v)
		}
		return v
	})
}

// provenPods holds back a workload whose status is complete until each of its pods has been seen ready for long enough.
// Counting them is what keeps a pod cache that lags, and so is empty, from passing.
func (s *scene) provenPods(w *workload, v verdict.Verdict) verdict.Verdict {
	pods := s.pods(Purpose{})
	if pods.access == Denied {
		return v
	}
	wanted, toUpdate := w.wanted(s.Kind.Kind)
	ready, proven, left := s.countReady(pods.current)
	if toUpdate < wanted {
		readyOld, provenOld, leftOld := s.countReady(pods.old)
		if ready >= toUpdate {
			ready, proven, left = ready+readyOld, proven+provenOld, max(left, leftOld)
		}
	}
	switch {
	case pods.access == Loading:
		return loading("pods").WithCountsOf(v)
	case ready < wanted:
		return verdict.Pendingf(rollingOut, "%d/%d of its pods are Ready", ready, wanted).WithCountsOf(v)
	case proven < wanted:
		return s.settling(left).WithCountsOf(v)
	}
	return v
}

func (s *scene) enoughPods(quorum Quorum, status verdict.Verdict) verdict.Verdict {
	pods := s.pods(Purpose{Input: "quorum"})
	if pods.access != Known {
		return loading("pods").WithCountsOf(status)
	}
	needed := quorum.Of(status.Wanted)
	if needed == 0 {
		return status
	}
	ready, proven, left := s.countReady(pods.current)
	v := verdict.Pendingf(rollingOut, "%d/%d current pods are Ready, and the quorum is %d", ready, status.Wanted, needed)
	switch {
	case proven >= needed:
		v.State, v.Reason = verdict.Met, ""
	case ready >= needed:
		v = s.settling(left)
	case needed > status.Wanted:
		v.Hint = fmt.Sprintf("a quorum of %d is more than the %s that it wants", needed, verdict.Count(status.Wanted, "replica"))
	}
	v.Ready, v.Wanted = ready, status.Wanted
	return v
}

// countReady counts Ready pods, and those of them past no-probe-delay. next is when one more will be.
func (s *scene) countReady(pods []*object.Object) (ready, proven int, next time.Duration) {
	for _, pod := range pods {
		if pod.Terminating() || !pod.Pod.Ready() {
			continue
		}
		ready++
		if left := s.unproven(pod); left <= 0 {
			proven++
		} else if next == 0 || left < next {
			next = left
		}
	}
	return ready, proven, next
}

func (s *scene) drained(v verdict.Verdict) verdict.Verdict {
	pods := s.pods(Purpose{Input: "wait-for-old-pods"})
	if pods.access != Known {
		return loading("pods").WithCountsOf(v)
	}
	var left []*object.Object
	for _, pod := range pods.old {
		// A partition and OnDelete keep old pods on purpose, and an evicted one stays until it is collected.
		if pod.Terminating() || s.Kind.Kind == "Deployment" && !pod.Pod.Finished() {
			left = append(left, pod)
		}
	}
	if len(left) > 0 {
		return verdict.Pendingf("PodsRemain", "%s; still departing: %s", v.Message, namePods(left)).WithCountsOf(v)
	}
	return v
}
