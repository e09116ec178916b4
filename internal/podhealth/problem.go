package podhealth

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// sortProblems puts the worst problem first. Within a pod, ties go to the container that exited first, which is the
// likely cause.
func sortProblems(problems []verdict.Problem) {
	slices.SortStableFunc(problems, func(a, b verdict.Problem) int {
		return cmp.Or(cmp.Compare(b.Severity, a.Severity), cmp.Compare(b.Restarts, a.Restarts), cmp.Compare(a.Pod, b.Pod), cmp.Compare(a.EndedAt, b.EndedAt))
	})
}

// containerState classifies a container's status.
type containerState int

const (
	healthy containerState = iota
	starting
	unusable   // no retry can help
	notStarted // the kubelet retries
	exited     // it ran and ended
)

// inspect reads one container's status. A container that crashes at once is `terminated` for most of its back-off, and
// only briefly in CrashLoopBackOff, so both states count as exited.
func inspect(pod *object.Object, run object.Run) (verdict.Problem, containerState) {
	if run.Ready && run.State.Running != nil {
		return verdict.Problem{}, healthy
	}
	p := verdict.Problem{Pod: pod.Name, PodUID: pod.UID, Container: run.Name, Restarts: run.Restarts, Severity: verdict.Reported}
	p.Finished = pod.Pod.Finished()
	who := fmt.Sprintf("container %q", run.Name)
	if !run.IsLongRunning() {
		who = "init " + who
	}
	ended, waiting := run.State.Terminated, run.State.Waiting
	switch {
	case ended != nil && ended.ExitCode == 0 && !restartsOnSuccess(pod.Pod, run):
		return verdict.Problem{}, healthy
	case ended != nil:
		p.Logs = verdict.CurrentLogs
	case waiting != nil && waiting.Reason == "CrashLoopBackOff":
		p.Logs, ended = verdict.PreviousLogs, cmp.Or(run.Last.Terminated, &object.Termination{ExitCode: -1, Message: waiting.Message})
	case waiting != nil:
		p.Reason, p.Detail = verdict.Fault(waiting.Reason), waiting.Message
		return waitingProblem(p, who, run)
	default:
		p.Reason, p.Logs, p.Severity = verdict.NotReady, verdict.CurrentLogs, verdict.Routine
		if p.Summary = who + " is running, and has not passed its probes"; !run.IsLongRunning() {
			p.Summary = who + " is still running"
		}
		if last := run.Last.Terminated; last != nil {
			p.Summary += fmt.Sprintf("; restarted %s, last with exit code %d", verdict.Count(run.Restarts, "time"), last.ExitCode)
		}
		return p, starting
	}
	return exitProblem(p, who, pod.Pod, ended)
}

func restartsOnSuccess(pod *object.Pod, run object.Run) bool {
	policy := cmp.Or(run.Spec.RestartPolicy, pod.Spec.RestartPolicy, "Always")
	return run.IsLongRunning() && policy == "Always" && !pod.Finished()
}

func waitingProblem(p verdict.Problem, who string, run object.Run) (verdict.Problem, containerState) {
	switch p.Reason.String() {
	case "", "ContainerCreating", "PodInitializing":
		p.Reason, p.Summary, p.Severity = verdict.ContainerCreating, who+" is being created", verdict.Routine
		return p, starting
	case "InvalidImageName", "ErrImageNeverPull":
		p.Summary = fmt.Sprintf("%s cannot use the image %q", who, run.Spec.Image)
		return p, unusable
	case "ErrImagePull", "ImagePullBackOff", "ImageInspectError", "RegistryUnavailable", "SignatureValidationFailed":
		p.Reason, p.Summary = verdict.ImagePullBackOff, fmt.Sprintf("%s cannot pull the image %q", who, run.Spec.Image)
		return p, notStarted
	}
	p.Summary = who + " cannot start"
	if strings.HasSuffix(p.Reason.String(), "Error") {
		return p, notStarted
	}
	return p, starting
}

func exitProblem(p verdict.Problem, who string, pod *object.Pod, end *object.Termination) (verdict.Problem, containerState) {
	p.Reason, p.Detail = verdict.Fault("CrashLoopBackOff"), strings.TrimSpace(end.Message)
	p.Summary, p.EndedAt = who+" exited", string(end.FinishedAt)
	if end.ExitCode >= 0 {
		p.ExitCode, p.Summary = &end.ExitCode, fmt.Sprintf("%s exited with code %d", who, end.ExitCode)
	}
	state := exited
	switch {
	case end.Reason == "OOMKilled":
		p.Reason, p.Summary = verdict.OOMKilled, p.Summary+", out of memory"
	case end.Reason == "StartError" || end.Reason == "ContainerCannotRun":
		p.Reason, p.Summary, p.Logs, state = verdict.RunContainerError, who+" cannot start", verdict.NoLogs, notStarted
	case pod.Finished() || pod.Spec.RestartPolicy == "Never":
		p.Reason = verdict.Fault(cmp.Or(end.Reason, "Error"))
	}
	if p.Restarts > 0 {
		p.Summary += ", restarted " + verdict.Count(p.Restarts, "time")
	}
	return p, state
}

// podProblem returns a problem of the pod as a whole: it has failed, is not scheduled, or has an unmet readiness gate.
func podProblem(pod *object.Object) (verdict.Problem, bool) {
	p := verdict.Problem{Pod: pod.Name, PodUID: pod.UID, Severity: verdict.Reported, Finished: pod.Pod.Finished()}
	status := &pod.Pod.Status
	switch c := NotScheduled(pod); {
	case status.Phase == "Failed":
		p.Reason, p.Summary, p.Detail = verdict.Fault(cmp.Or(status.Reason, "PodFailed")), "the pod has failed", status.Message
		return p, true
	case c.Type != "":
		p.Reason, p.Summary, p.Detail = verdict.Fault(c.Reason), "the pod is not scheduled", c.Message
		switch c.Reason {
		case "", "Unschedulable":
			p.Reason = verdict.Unschedulable
		case "SchedulingGated":
			p.Reason = verdict.SchedulingGated
		}
		return p, true
	}
	for _, gate := range pod.Pod.Spec.ReadinessGates {
		if c := status.Conditions.Get(gate.Type); !c.True() && !pod.Pod.Finished() {
			p.Reason, p.Summary, p.Detail = verdict.ReadinessGatesNotReady, fmt.Sprintf("the readiness gate %q is not True", gate.Type), c.Message
			return p, true
		}
	}
	return p, false
}

// NotScheduled returns the condition that says why a pod has no node, or a zero one.
func NotScheduled(pod *object.Object) object.Condition {
	if c := pod.Pod.Status.Conditions.Get("PodScheduled"); c.False() {
		return c
	}
	return object.Condition{}
}

// RunningContainers returns a NoFault entry for each started container that is not in known, so that a report can show
// its log. Unless onlyRunning is set, terminated containers are included.
func RunningContainers(pods []*object.Object, known []verdict.Problem, onlyRunning bool) (problems []verdict.Problem) {
	hasProblem := map[containerKey]bool{}
	for _, p := range known {
		hasProblem[containerKey{p.PodUID, p.Container}] = true
	}
	for _, pod := range pods {
		for run := range pod.Pod.Runs() {
			if run.IsLongRunning() && run.State.Waiting == nil && (run.State.Running != nil || !onlyRunning) && !hasProblem[containerKey{pod.UID, run.Name}] {
				problems = append(problems, verdict.Problem{
					Pod: pod.Name, PodUID: pod.UID, Container: run.Name, Restarts: run.Restarts,
					Reason: verdict.NoFault, Summary: fmt.Sprintf("container %q was running, with no fault of its own", run.Name), Logs: verdict.CurrentLogs,
				})
			}
		}
	}
	sortProblems(problems)
	return problems
}
