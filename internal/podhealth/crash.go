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

// Problems returns the problems of the pods' containers, worst first, and updates h. Init containers and sidecars are
// judged, and ephemeral debug containers are not. If a grace period is running, Problems sets a recheck on v.
func (j *Judge) Problems(h *History, pods []*object.Object, v *verdict.Verdict) []verdict.Problem {
	knownPods, before := h.pods, h.containers
	// Rebuild the maps, so that deleted pods leave no entries.
	h.pods, h.containers = make(map[string]bool, len(pods)), nil
	var problems []verdict.Problem
	for _, pod := range pods {
		found := len(problems)
		// A pod from before the wait can first show up later: through a label change, a rollback, or a generation that
		// the controller observes late.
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
			if hasExited := state == exited || state == starting; hasExited && p.Severity > verdict.Reported && j.Others.excuses(at) {
				p.Severity, p.Advice = verdict.Reported, j.Others.advice()
			}
			// If a deployer applies the change during the wait, an older pod fails the wait only by a run that begins
			// afterwards. The change may have fixed the pod's ConfigMap.
			fault := change.Fault{Of: change.OfRun, Made: pod.Created.Time(), At: at}
			if owner := change.Blame(fault, change.Arrival{Delivery: j.Delivery}); owner != change.Yours {
				p.Earlier = fault.Made.Before(j.Began) && (!j.IsHook || owner == change.Earlier)
				p.Severity = min(p.Severity, verdict.Reported)
			}
			// ContainerCreating is left out if the pod already has a problem, such as a failing init container.
			if state != healthy && (p.Reason != verdict.ContainerCreating || len(problems) == found) {
				problems = append(problems, p)
			}
		}
		if p, ok := podProblem(pod); ok && (len(problems) == found || p.Detail != "") {
			problems = slices.Insert(problems, found, p) // first, since an eviction is why the containers ended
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

// newContainerHistory starts a container's history. first is set on first sight of a pod from before the wait. If such
// a container is healthy, its earlier restarts do not count. If it is already in a crash loop, the loop gets
// error-grace, but fails the wait at once when the container restarts and crashes again.
func (j *Judge) newContainerHistory(run object.Run, state containerState, first bool) *containerHistory {
	past := &containerHistory{loopAtStart: -1}
	if !first {
		return past
	}
	past.restarts = run.Restarts
	switch {
	case state == healthy:
		past.earlierRestarts = run.Restarts
	case run.Restarts > j.MaxRestarts || run.Restarts == j.MaxRestarts && (state == exited || state == notStarted && run.Restarts > 0):
		past.loopAtStart = run.Restarts
	}
	return past
}

// setSeverity sets p.Severity from the container's state, how long the state has lasted, and the restart count. It
// returns the time to blame the problem by: the start of the last run for a crash loop, and otherwise now.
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
	ran := state == exited || state == notStarted && p.ExitCode != nil
	// The first restart comes with no back-off, so the crash before it can pass unseen.
	missedCrash := state == starting && restartsCount && run.Restarts-past.earlierRestarts > j.MaxRestarts && past.loopAtStart < 0

	switch {
	case pod.Pod.Finished():
	case state == unusable:
		p.Severity = verdict.Fatal
	case ran && looping && past.loopAtStart != run.Restarts || missedCrash && run.Last.Terminated != nil:
		if missedCrash {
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
	case state == healthy || state == exited || run.State.Running != nil:
		// The container has started; ContainerCreating between attempts does not reset the timer.
		past.since = time.Time{}
	}
	if ran && looping || missedCrash {
		return lastRunBegan(run)
	}
	return j.Now
}

// lastRunBegan returns when the container's last terminated run started. If that run never started, it returns when the
// attempt ended.
func lastRunBegan(run object.Run) time.Time {
	end := cmp.Or(run.State.Terminated, run.Last.Terminated, &object.Termination{})
	if began, ok := end.Started(); ok {
		return began
	}
	return end.FinishedAt.Time()
}

// stoppedAfterOthers reports whether a container is a sidecar that the kubelet has stopped because the pod's work had
// ended.
func stoppedAfterOthers(pod *object.Pod, run object.Run) bool {
	if !run.Init || !run.IsLongRunning() || run.State.Terminated == nil || pod.Spec.RestartPolicy == "Always" {
		return false
	}
	return pod.Finished() || !slices.ContainsFunc(pod.Status.Containers, func(c object.ContainerStatus) bool { return c.State.Terminated == nil })
}

// Describe returns the problems of pods that are only shown, and cannot fail the wait. No severity is above Reported.
func (j *Judge) Describe(pods []*object.Object) []verdict.Problem {
	problems := j.Problems(&History{}, pods, &verdict.Verdict{})
	for i := range problems {
		problems[i].Severity = min(problems[i].Severity, verdict.Reported)
	}
	return problems
}
