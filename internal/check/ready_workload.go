package check

import (
	"fmt"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/kubewait/kubewait/internal/object"
)

// workload is a Deployment, StatefulSet, DaemonSet, ReplicaSet or ReplicationController.
type workload struct {
	Meta struct {
		Annotations struct {
			Revision           string `json:"deployment.kubernetes.io/revision"`
			TemplateGeneration string `json:"deprecated.daemonset.template.generation"`
		} `json:"annotations"`
	} `json:"metadata"`
	Spec struct {
		Replicas *int          `json:"replicas"`
		Paused   bool          `json:"paused"`
		Selector labelSelector `json:"selector"`
		Template struct {
			Meta struct {
				Labels      map[string]string `json:"labels"`
				Annotations map[string]string `json:"annotations"`
			} `json:"metadata"`
			Spec jsontext.Value `json:"spec"`
		} `json:"template"`
		Strategy struct {
			Type    string `json:"type"`
			Rolling struct {
				Partition int `json:"partition"`
			} `json:"rollingUpdate"`
		} `json:"updateStrategy"`
	} `json:"spec"`
	Status struct {
		Replicas       int    `json:"replicas"`
		Updated        int    `json:"updatedReplicas"`
		Available      int    `json:"availableReplicas"`
		UpdateRevision string `json:"updateRevision"`

		NodesWanted    int `json:"desiredNumberScheduled"`
		NodesUpdated   int `json:"updatedNumberScheduled"`
		NodesAvailable int `json:"numberAvailable"`
	} `json:"status"`
}

type labelSelector struct {
	MatchLabels map[string]string `json:"matchLabels"`
}

// wanted is the number of pods, and toUpdate how many of them must be of the current revision.
func (w *workload) wanted(kind string) (wanted, toUpdate int) {
	switch {
	case kind == "DaemonSet":
		wanted = w.Status.NodesWanted
	case w.Spec.Replicas == nil:
		wanted = 1
	default:
		wanted = *w.Spec.Replicas
	}
	if w.Spec.Strategy.Type == "OnDelete" {
		return wanted, 0
	}
	return wanted, max(0, wanted-w.Spec.Strategy.Rolling.Partition)
}

// counts is what a workload's status says of its pods.
type counts struct {
	total, updated, available int
	// of names the revision in a message.
	of string
}

func deploymentStatus(s *scene, w *workload) Verdict {
	c := counts{total: w.Status.Replicas, updated: w.Status.Updated, available: w.Status.Available}
	if revision := w.Meta.Annotations.Revision; revision != "" {
		c.of = " of revision " + revision
	}
	v := c.judge(s, w)
	if v.State != Met && w.Spec.Paused && v.Reason == rollingOut {
		v.Reason, v.Message = "Paused", fmt.Sprintf("it is paused, with %d/%d replicas updated and %d available", c.updated, v.Wanted, c.available)
		v.Advice = fmt.Sprintf("kubectl -n %s rollout resume deployment/%s", s.Key.Namespace, s.Key.Name)
	}
	return v
}

func statefulSetStatus(s *scene, w *workload) Verdict {
	return counts{total: w.Status.Replicas, updated: w.Status.Updated, available: w.Status.Available}.judge(s, w)
}

func daemonSetStatus(s *scene, w *workload) Verdict {
	return counts{total: w.Status.NodesWanted, updated: w.Status.NodesUpdated, available: w.Status.NodesAvailable}.judge(s, w)
}

func replicaSetStatus(s *scene, w *workload) Verdict {
	return counts{total: w.Status.Replicas, updated: w.Status.Replicas, available: w.Status.Available}.judge(s, w)
}

const rollingOut = "RollingOut"

func (c counts) judge(s *scene, w *workload) Verdict {
	wanted, toUpdate := w.wanted(s.Kind.Kind)
	v, behind := s.unobserved()
	if behind {
		v.Wanted = wanted
		return v
	}
	// A status does not say which revision its available pods are of, so old ones are taken to be available.
	old := max(0, c.total-c.updated)
	ready := max(0, c.available-max(0, old-(wanted-toUpdate)))
	progress := fmt.Sprintf("%d/%d replicas%s are available", ready, wanted, c.of)
	switch {
	case c.updated < toUpdate && old > 0:
		v = pending(rollingOut, "%s; %d updated, %d old", progress, c.updated, old)
	case c.total > wanted && old > 0:
		v = pending(rollingOut, "%s; %s still counted", progress, Count(old, "old replica"))
	case c.total > wanted:
		v = pending(rollingOut, "it is scaling down from %d replicas to %d", c.total, wanted)
	case c.updated < toUpdate || c.available < wanted:
		v = pending(rollingOut, "%s", progress)
	case wanted == 0:
		v = met("it has no pods").noting("it wants no pods")
	case old > 0 && w.Spec.Strategy.Type == "OnDelete":
		v = met("%s", progress).noting(fmt.Sprintf("%d of them run an older revision, which OnDelete leaves until they are deleted", old))
	case old > 0:
		v = met("%s", progress).noting(fmt.Sprintf("the partition keeps %d of them on an older revision", old))
	default:
		v = met("%s", progress)
	}
	v.Ready, v.Wanted = ready, wanted
	return v
}

// rollout is `ready` for a workload: what its status says, and then what only its pods can show.
func rollout(status func(*scene, *workload) Verdict) func(*scene) Verdict {
	return view(func(s *scene, w *workload) Verdict {
		v := status(s, w)
		if quorum, ok := s.podQuorum(); ok {
			if _, behind := s.unobserved(); !behind {
				v = s.enoughPods(quorum, v)
			}
		} else if v.State == Met && v.Wanted > 0 && s.probeDelay() > 0 {
			v = s.provenPods(w, v)
		}
		if v.State == Met && s.WaitForOldPods {
			v = s.drained(v)
		}
		return v
	})
}

// provenPods holds back a workload whose status is complete until each of its pods has been seen ready for long enough.
// Counting them is what keeps a pod cache that lags, and so is empty, from passing.
func (s *scene) provenPods(w *workload, v Verdict) Verdict {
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
		return v.instead(loading("pods"))
	case ready < wanted:
		return v.instead(pending(rollingOut, "%d/%d of its pods are Ready", ready, wanted))
	case proven < wanted:
		return v.instead(s.settling(left))
	}
	return v
}

func (s *scene) enoughPods(quorum Quorum, status Verdict) Verdict {
	pods := s.pods(Purpose{Input: "quorum"})
	if pods.access != Known {
		return status.instead(loading("pods"))
	}
	needed := quorum.Of(status.Wanted)
	if needed == 0 {
		return status
	}
	ready, proven, left := s.countReady(pods.current)
	v := pending(rollingOut, "%d/%d current pods are Ready, and the quorum is %d", ready, status.Wanted, needed)
	switch {
	case proven >= needed:
		v.State, v.Reason = Met, ""
	case ready >= needed:
		v = s.settling(left)
	case needed > status.Wanted:
		v.Hint = fmt.Sprintf("a quorum of %d is more than the %s that it wants", needed, Count(status.Wanted, "replica"))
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

func (s *scene) drained(v Verdict) Verdict {
	pods := s.pods(Purpose{Input: "wait-for-old-pods"})
	if pods.access != Known {
		return v.instead(loading("pods"))
	}
	var left []*object.Object
	for _, pod := range pods.old {
		// A partition and OnDelete keep old pods on purpose, and an evicted one stays until it is collected.
		if pod.Terminating() || s.Kind.Kind == "Deployment" && !pod.Pod.Finished() {
			left = append(left, pod)
		}
	}
	if len(left) > 0 {
		return v.instead(pending("PodsRemain", "%s; still departing: %s", v.Message, namePods(left)))
	}
	return v
}

// instead replaces a verdict and keeps its replica counts.
func (v Verdict) instead(other Verdict) Verdict {
	other.Ready, other.Wanted = v.Ready, v.Wanted
	return other
}
