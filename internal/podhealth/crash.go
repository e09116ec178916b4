package podhealth

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Problems judges every container of the pods and moves their histories on. The timers that it sets go to v.
func (j *Judge) Problems(h *History, pods []*object.Object, v *verdict.Verdict) []verdict.Problem {
	knownPods, before := h.pods, h.containers
	h.pods, h.containers = make(map[string]bool, len(pods)), nil // only what is seen again is kept, so churn leaves nothing behind
	var problems []verdict.Problem
	for _, pod := range pods {
		found := len(problems)
		// An older pod may come into view late: by a label, a rollback, or a generation that is observed only now.
		_, known := knownPods[pod.UID]
		first := !known && !pod.Created.Time().After(j.Began)
		h.pods[pod.UID] = pod.Pod.Ready()
		for run := range pod.Pod.Runs() {
			p, state := inspect(pod, run)
			if state == healthy && run.Restarts == 0 {
				continue
			}
			key := containerKey{pod.UID, run.Name}
			past := before[key]
			if past == nil {
				past = j.newContainerHistory(run, state, first)
			}
			if h.containers == nil {
				h.containers = map[containerKey]*containerHistory{}
			}
			h.containers[key] = past
			h.disruptions += max(0, run.Restarts-past.restarts)
			past.restarts = run.Restarts
			at := j.setSeverity(&p, state, pod, run, past, v)
			p.Advice = cmp.Or(adviceFor(p), p.Advice)
			if stoppedAfterOthers(pod.Pod, run) {
				p.Severity = verdict.Routine
			}
			if hasExited := state == down || state == starting; hasExited && p.Severity > verdict.Reported && j.Others.excuses(at) {
				p.Severity, p.Advice = verdict.Reported, j.Others.advice()
			}
			fault := change.Fault{Of: change.OfRun, Made: pod.Created.Time(), At: at}
			if owner := change.Blame(fault, change.Arrival{Delivery: j.Delivery}); owner != change.Yours {
				p.Earlier = fault.Made.Before(j.Began) && (!j.IsHook || owner == change.Earlier)
				p.Severity = min(p.Severity, verdict.Reported)
			}
			// Containers that wait for an init container in trouble add nothing to what that one says.
			if state != healthy && (p.Reason != verdict.ContainerCreating || len(problems) == found) {
				problems = append(problems, p)
			}
		}
		if p, ok := podProblem(pod); ok && (len(problems) == found || p.Detail != "") {
			problems = slices.Insert(problems, found, p) // an eviction is the cause of its containers' ends
		}
	}
	for uid, wasReady := range knownPods {
		if wasReady && !h.pods[uid] {
			h.disruptions++
		}
	}
	sortProblems(problems)
	return problems
}

func (j *Judge) newContainerHistory(run object.Run, state containerState, first bool) *containerHistory {
	past := &containerHistory{inherited: -1}
	if !first {
		return past
	}
	past.restarts = run.Restarts
	switch {
	case state == healthy:
		past.earlierRestarts = run.Restarts
	case run.Restarts > j.MaxRestarts || run.Restarts == j.MaxRestarts && (state == down || state == notStarted && run.Restarts > 0):
		past.inherited = run.Restarts
	}
	return past
}

// setSeverity decides how bad a container's state is, given how long it has lasted and how often it has restarted. It
// returns when the container last had the chance to do better: the start of its last run, or now if it cannot start.
func (j *Judge) setSeverity(
	p *verdict.Problem, state containerState, pod *object.Object, run object.Run, past *containerHistory, v *verdict.Verdict,
) (triedAt time.Time) {
	if p.Reason == verdict.ImagePullBackOff {
		if !strings.HasPrefix(p.Detail, "Back-off") {
			past.cause = p.Detail
		}
		p.Detail = cmp.Or(past.cause, p.Detail)
	}
	// A Job's controller decides when its retries are used up, and a pod that has finished is judged by its phase.
	restartsCount := j.MaxRestarts >= 0 && pod.Controller().Kind != "Job" && !pod.Pod.Finished() &&
		(pod.Pod.Spec.RestartPolicy != "Never" || run.Restarts > 0 || run.Spec.RestartPolicy != "")
	looping := restartsCount && run.Restarts-past.earlierRestarts >= j.MaxRestarts
	ran := state == down || state == notStarted && p.ExitCode != nil
	// The first restart comes with no back-off, so the crash before it can pass unseen.
	missed := state == starting && restartsCount && run.Restarts-past.earlierRestarts > j.MaxRestarts && past.inherited < 0

	switch {
	case pod.Pod.Finished():
	case state == unusable:
		p.Severity = verdict.Fatal
	case ran && looping && past.inherited != run.Restarts || missed && run.Last.Terminated != nil:
		if missed {
			*p, _ = exitProblem(verdict.Problem{Pod: p.Pod, PodUID: p.PodUID, Container: p.Container, Restarts: p.Restarts, Logs: verdict.PreviousLogs},
				fmt.Sprintf("container %q", run.Name), pod.Pod, run.Last.Terminated)
		}
		p.Severity = verdict.Fatal
	case state == notStarted || ran && looping:
		if past.since.IsZero() || j.Delivery.Predates(pod.Created.Time()) && past.since.Before(j.Delivery.Done) {
			past.since = j.Now
		}
		p.Severity = verdict.Recoverable
		if j.Grace.IsOver(j.Now.Sub(past.since), v) {
			p.Severity, p.Advice = verdict.Fatal, j.Grace.Advice()
		}
	case state == healthy || state == down || run.State.Running != nil:
		past.since = time.Time{} // it has started; between attempts it is only "being created", which clears nothing
	}
	if ran && looping || missed {
		return lastRunBegan(run)
	}
	return j.Now
}

// lastRunBegan is when the container's latest run that has ended began, or failed to.
func lastRunBegan(run object.Run) time.Time {
	end := cmp.Or(run.State.Terminated, run.Last.Terminated, &object.Termination{})
	if began, ok := end.Started(); ok {
		return began
	}
	return end.FinishedAt.Time()
}

// stoppedAfterOthers reports whether a container is a sidecar that the kubelet has stopped because the pod's work had ended.
func stoppedAfterOthers(pod *object.Pod, run object.Run) bool {
	if !run.Init || !run.Lasting() || run.State.Terminated == nil || pod.Spec.RestartPolicy == "Always" {
		return false
	}
	return pod.Finished() || !slices.ContainsFunc(pod.Status.Containers, func(c object.ContainerStatus) bool { return c.State.Terminated == nil })
}

// Describe gives the problems of pods that are not judged, so none of them is fatal.
func (j *Judge) Describe(pods []*object.Object) []verdict.Problem {
	problems := j.Problems(&History{}, pods, &verdict.Verdict{})
	for i := range problems {
		problems[i].Severity = min(problems[i].Severity, verdict.Reported)
	}
	return problems
}
