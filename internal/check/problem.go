package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/object"
)

// Problem is what keeps one pod, or one of its containers, from being ready.
type Problem struct {
	Pod, PodUID string
	Container   string
	Reason      string
	// Summary says it in a phrase, and Detail is the cluster's own message.
	Summary, Detail string
	ExitCode        *int
	Restarts        int
	// Logs says which run of the container has the log that explains it.
	Logs Logs

	severity severity
	// remedy names the input that would have tolerated a fatal problem.
	remedy string
}

// Logs picks a run of a container.
type Logs int

// The runs whose log the API serves.
const (
	NoLogs Logs = iota
	CurrentLogs
	PreviousLogs
)

type severity int

const (
	// routine states are passed through by every healthy pod.
	routine severity = iota
	// shown states are trouble, and never end a wait.
	shown
	// recoverable states end a wait when they outlast error-grace.
	recoverable
	fatal
)

// Routine reports whether healthy pods pass through this state too.
func (p Problem) Routine() bool { return p.severity == routine }

func sortProblems(problems []Problem) {
	slices.SortStableFunc(problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(b.severity, a.severity), cmp.Compare(b.Restarts, a.Restarts), cmp.Compare(a.Pod, b.Pod))
	})
}

// trouble is a kind of container state.
type trouble int

const (
	healthy trouble = iota
	starting
	unusable   // no retry can help
	notStarted // the kubelet retries
	down       // it ran and ended
)

// inspect reads one container's status. A container that crashes at once is `terminated` for most of its back-off,
// and only briefly CrashLoopBackOff, so both count as down.
func inspect(pod *object.Object, run object.Run) (Problem, trouble) {
	if run.Ready && run.State.Running != nil {
		return Problem{}, healthy
	}
	p := Problem{Pod: pod.Name, PodUID: pod.UID, Container: run.Name, Restarts: run.Restarts, severity: shown}
	who := fmt.Sprintf("container %q", run.Name)
	if !run.Lasting() {
		who = "init " + who
	}
	ended, waiting := run.State.Terminated, run.State.Waiting
	switch {
	case ended != nil && ended.ExitCode == 0 && !restartsOnSuccess(pod.Pod, run):
		return Problem{}, healthy
	case ended != nil:
		p.Logs = CurrentLogs
	case waiting != nil && waiting.Reason == "CrashLoopBackOff":
		p.Logs, ended = PreviousLogs, cmp.Or(run.Last.Terminated, &object.Termination{ExitCode: -1, Message: waiting.Message})
	case waiting != nil:
		p.Reason, p.Detail = waiting.Reason, WithoutAccount(waiting.Message)
		return p.waiting(who, run)
	default:
		p.Reason, p.Logs, p.severity = "NotReady", CurrentLogs, routine
		if p.Summary = who + " is running, and has not passed its probes"; !run.Lasting() {
			p.Summary = who + " is still running"
		}
		if last := run.Last.Terminated; last != nil {
			p.Summary += fmt.Sprintf("; restarted %s, last with exit code %d", Count(run.Restarts, "time"), last.ExitCode)
		}
		return p, starting
	}
	return p.ended(who, pod.Pod, ended)
}

func restartsOnSuccess(pod *object.Pod, run object.Run) bool {
	policy := cmp.Or(run.Spec.RestartPolicy, pod.Spec.RestartPolicy, "Always")
	return run.Lasting() && policy == "Always" && !pod.Finished()
}

func (p Problem) waiting(who string, run object.Run) (Problem, trouble) {
	switch p.Reason {
	case "", "ContainerCreating", "PodInitializing":
		p.Reason, p.Summary, p.severity = "ContainerCreating", who+" is being created", routine
		return p, starting
	case "InvalidImageName", "ErrImageNeverPull":
		p.Summary = fmt.Sprintf("%s cannot use the image %q", who, run.Spec.Image)
		return p, unusable
	case "ErrImagePull", "ImagePullBackOff", "ImageInspectError", "RegistryUnavailable", "SignatureValidationFailed":
		p.Reason, p.Summary = "ImagePullBackOff", fmt.Sprintf("%s cannot pull the image %q", who, run.Spec.Image)
		return p, notStarted
	}
	p.Summary = who + " cannot start"
	if strings.HasSuffix(p.Reason, "Error") {
		return p, notStarted
	}
	return p, starting
}

func (p Problem) ended(who string, pod *object.Pod, end *object.Termination) (Problem, trouble) {
	p.Reason, p.Detail = "CrashLoopBackOff", strings.TrimSpace(end.Message)
	p.Summary = who + " exited"
	if end.ExitCode >= 0 {
		p.ExitCode, p.Summary = &end.ExitCode, fmt.Sprintf("%s exited with code %d", who, end.ExitCode)
	}
	state := down
	switch {
	case end.Reason == "OOMKilled":
		p.Reason, p.Summary = end.Reason, p.Summary+", out of memory"
	case end.Reason == "StartError" || end.Reason == "ContainerCannotRun":
		p.Reason, p.Summary, p.Logs, state = "RunContainerError", who+" cannot start", NoLogs, notStarted
	case pod.Finished() || pod.Spec.RestartPolicy == "Never":
		p.Reason = cmp.Or(end.Reason, "Error")
	}
	if p.Restarts > 0 {
		p.Summary += ", restarted " + Count(p.Restarts, "time")
	}
	return p, state
}

// WithoutAccount cuts Docker Hub's rate-limit message, whose end can name the account.
func WithoutAccount(message string) string {
	if before, _, limited := strings.Cut(message, "toomanyrequests"); limited {
		return before + "toomanyrequests: the registry's rate limit was reached"
	}
	return message
}

// podProblem is what is wrong with a pod as a whole, where no container says more.
func podProblem(pod *object.Object) (Problem, bool) {
	p := Problem{Pod: pod.Name, PodUID: pod.UID, severity: shown}
	status := &pod.Pod.Status
	switch c := notScheduled(pod); {
	case status.Phase == "Failed":
		p.Reason, p.Summary, p.Detail = cmp.Or(status.Reason, "PodFailed"), "the pod has failed", status.Message
		return p, true
	case c.Type != "":
		p.Reason, p.Summary, p.Detail = cmp.Or(c.Reason, "Unschedulable"), "the pod is not scheduled", c.Message
		return p, true
	}
	for _, gate := range pod.Pod.Spec.ReadinessGates {
		if c := status.Conditions.Get(gate.Type); !c.True() && !pod.Pod.Finished() {
			p.Reason, p.Summary, p.Detail = "ReadinessGatesNotReady", fmt.Sprintf("the readiness gate %q is not True", gate.Type), c.Message
			return p, true
		}
	}
	return p, false
}
