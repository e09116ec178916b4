package check

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

const failFastRemedy = "fail-fast=false would have kept waiting"

// diagnose adds what is wrong with the object's pods to a verdict, and fails a pending one on a crash state.
// It runs for verdicts that are met too, so that restarts are counted from the start of the wait.
func (s *scene) diagnose(v *verdict.Verdict) {
	var pods fleet
	var problems []verdict.Problem
	if s.hasPods() {
		if pods = s.pods(Purpose{Advisory: s.StableFor == 0}); pods.access == Known {
			problems = s.podProblems(pods.current, v)
		}
	}
	own := s.ownCrash(v)
	if v.State == verdict.Met {
		return
	}
	if s.Kind.Is(kinds.Job) && pods.access == Known {
		if len(problems) > 0 || len(pods.current) > 0 {
			s.History.problems = problems
		}
		problems = s.History.problems
	}
	v.Problems = problems
	if (v.FromFailOn || v.Reason == logNotMatched) && len(problems) == 0 {
		v.Problems = logsOf(pods.current)
	}
	// What is being deleted is about to be replaced, or missed; a pod that is stopped passes through Failed on its way.
	if v.State == verdict.Failed || s.departing() {
		return
	}
	switch {
	case own.State == verdict.Failed && s.FailFast:
		v.State, v.Reason, v.Message, v.Advice = verdict.Failed, own.Reason, own.Message, own.Advice
	case s.FailFast && s.tooFewLeft(problems):
		v.State, v.Reason, v.Advice, v.FromRelated = verdict.Failed, problems[0].Reason, problems[0].Advice, s.Object.Pod == nil
	case own.Reason != "":
		v.Reason = own.Reason
		if own.Message != v.Message {
			v.Message += "; " + own.Message
		}
	case len(problems) > 0 && problems[0].Severity != verdict.Routine:
		v.Reason = problems[0].Reason
	case len(problems) == 0:
		s.noteStuckOldPod(pods, v)
	}
}

// logsOf has the pods' logs shown where no container is at fault: when fail-on holds, or log= has not matched.
func logsOf(pods []*object.Object) (problems []verdict.Problem) {
	for _, pod := range pods {
		for run := range pod.Pod.Runs() {
			if run.Lasting() && run.State.Waiting == nil {
				problems = append(problems, verdict.Problem{
					Pod: pod.Name, PodUID: pod.UID, Container: run.Name, Restarts: run.Restarts,
					Reason: "NoFault", Summary: fmt.Sprintf("container %q has no fault of its own", run.Name), Logs: verdict.CurrentLogs,
				})
			}
		}
	}
	sortProblems(problems)
	return problems
}

// noteStuckOldPod explains the rollout that a StatefulSet never starts, because it waits for a broken old pod.
func (s *scene) noteStuckOldPod(pods fleet, v *verdict.Verdict) {
	if !s.Kind.Is(kinds.StatefulSet) || v.Reason != rollingOut {
		return
	}
	stuck := slices.DeleteFunc(slices.Clone(pods.old), func(pod *object.Object) bool { return pod.Terminating() || pod.Pod.Ready() })
	if len(stuck) > 0 {
		v.Advice = fmt.Sprintf("%s of an older revision is not Ready, and a StatefulSet does not replace it: delete the pod", namePods(stuck))
	}
}

func (s *scene) tooFewLeft(problems []verdict.Problem) bool {
	lost := map[string]bool{}
	for _, p := range problems {
		if p.Severity == verdict.Fatal {
			lost[p.PodUID] = true
		}
	}
	if quorum, ok := s.podQuorum(); ok && len(lost) > 0 {
		w, _ := object.As[workload](s.Object)
		wanted, _ := w.wanted(s.Kind.Kind)
		return wanted-len(lost) < quorum.Of(wanted)
	}
	return len(lost) > 0
}

// ownCrash reads the crash states that the object itself reports. One that may yet clear is Pending with a Reason.
func (s *scene) ownCrash(v *verdict.Verdict) verdict.Verdict {
	crash := verdict.Verdict{}
	switch pod := s.Object.Pod; {
	case pod != nil && pod.Status.Phase == "Failed" && (s.Origin != Selected || s.Object.Controller().UID == ""):
		crash = verdict.Failedf(cmp.Or(pod.Status.Reason, "PodFailed"), "it is in phase Failed")
	case pod != nil && pod.Status.Phase == "Succeeded" && s.Origin != Selected && s.wants(isTrue("Ready")):
		crash = verdict.Failedf("PodCompleted", "it has succeeded, so it will never be Ready")
		crash.Advice = "--for=ready accepts a pod that has succeeded"
	case pod != nil:
	case s.Kind.Is(kinds.Job):
		if result := jobResult(s.Object); result.Type == "Failed" && s.Object == s.History.finished {
			crash = verdict.Failedf(cmp.Or(result.Reason, "JobFailed"), "it has %s", result)
		}
	case s.replicated():
		return s.workloadCrash(v)
	case s.Kind.Custom():
		crash = customFailure(s)
	}
	if crash.State == verdict.Failed {
		crash.Advice = cmp.Or(crash.Advice, failFastRemedy)
	}
	return crash
}

func (s *scene) workloadCrash(v *verdict.Verdict) verdict.Verdict {
	deadline, replicas := s.current("Progressing"), s.current("ReplicaFailure")
	exceeded := deadline.Reason == "ProgressDeadlineExceeded"
	exceededFor := s.History.lasted("Progressing", exceeded, s.Now)
	refusedFor := s.History.lasted("ReplicaFailure", replicas.True(), s.Now)
	var crash verdict.Verdict
	var lasted time.Duration
	switch {
	case exceeded && deadline.Changed.Time().After(s.Began):
		crash = verdict.Failedf(deadline.Reason, "it has %s", deadline)
		crash.Advice = "raise its progressDeadlineSeconds; " + failFastRemedy
		return crash
	case replicas.True():
		crash, lasted = verdict.Pendingf("ReplicaFailure", "it cannot create pods: %s", replicas.Message), refusedFor
	case exceeded:
		crash, lasted = verdict.Pendingf(deadline.Reason, "it has %s", deadline), exceededFor
	default:
		return crash
	}
	if s.outOfGrace(lasted, v) {
		crash.State, crash.Advice = verdict.Failed, s.graceRemedy()
	}
	return crash
}

func (s *scene) outOfGrace(lasted time.Duration, v *verdict.Verdict) bool {
	if s.Once || lasted >= s.ErrorGrace {
		return true
	}
	if s.FailFast {
		v.RecheckIn(s.ErrorGrace - lasted)
	}
	return false
}

func (s *scene) graceRemedy() string {
	if s.Once {
		return "nothing can clear in a single look; a wait with a timeout tolerates this for error-grace, and fail-fast=false for good"
	}
	return fmt.Sprintf("a longer error-grace than %s would have kept waiting", s.ErrorGrace)
}
