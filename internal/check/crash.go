package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

const failFastAdvice = "fail-fast=false would have kept waiting"

// diagnose adds what is wrong with the object's pods to a verdict, and fails a pending one on a crash state.
// It runs for verdicts that are met too, so that restarts are counted from the start of the wait.
func (e *evaluation) diagnose(v *verdict.Verdict) {
	var pods podSet
	var problems []verdict.Problem
	if e.rule.pods != nil {
		if pods = e.pods(Purpose{Advisory: e.StableFor == 0}); pods.access == Known {
			problems = e.podProblems(pods.current, v)
		}
	}
	if e.rule.backends != nil && e.StableFor > 0 {
		backends, access := e.rule.backends(e, Purpose{})
		if access == Known {
			e.podProblems(backends, &verdict.Verdict{}) // for their restarts alone
		}
	}
	own := e.ownFailure()
	v.RecheckIn(own.Recheck)
	if v.State == verdict.Met {
		noteRestarts(v, pods.current)
		return
	}
	if e.rule.keepsProblems && pods.access == Known {
		if len(problems) > 0 || len(pods.current) > 0 {
			e.History.problems = problems
		}
		problems = e.History.problems
	}
	v.Problems = problems
	if (v.FromFailOn || v.Reason == logNotMatched) && len(problems) == 0 {
		v.Problems = logsOf(pods.current)
	}
	// An object that is being deleted does not fail the wait: it may be replaced, and a pod that is stopped passes through Failed.
	if v.State == verdict.Failed || e.beingDeleted() {
		return
	}
	switch {
	case own.State == verdict.Failed && e.FailFast:
		v.State, v.Reason, v.Message, v.Advice = verdict.Failed, own.Reason, own.Message, own.Advice
	case e.FailFast && e.tooFewLeft(problems):
		v.State, v.Reason, v.Advice, v.FromRelated = verdict.Failed, problems[0].Reason, problems[0].Advice, e.Object.Pod == nil
	case own.Reason != "":
		v.Reason = own.Reason
		if own.Message != v.Message {
			v.Message += "; " + own.Message
		}
	case len(problems) > 0 && problems[0].Severity != verdict.Routine:
		v.Reason = problems[0].Reason
	case len(problems) == 0:
		e.noteStuckOldPod(pods, v)
	}
}

func noteRestarts(v *verdict.Verdict, pods []*object.Object) {
	restarts := 0
	for _, pod := range pods {
		for run := range pod.Pod.Runs() {
			restarts += run.Restarts
		}
	}
	if restarts > 0 {
		v.Note = strings.TrimPrefix(v.Note+"; its containers have restarted "+verdict.Count(restarts, "time"), "; ")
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
func (e *evaluation) noteStuckOldPod(pods podSet, v *verdict.Verdict) {
	if !e.Kind.Is(kinds.StatefulSet) || v.Reason != rollingOut {
		return
	}
	stuck := slices.DeleteFunc(slices.Clone(pods.old), func(pod *object.Object) bool { return pod.Terminating() || pod.Pod.Ready() })
	if len(stuck) > 0 {
		v.Advice = fmt.Sprintf("%s of an older revision is not Ready, and a StatefulSet does not replace it: delete the pod", namePods(stuck))
	}
}

// tooFewLeft reports whether so many pods have a fatal problem that the rest cannot meet the wait.
func (e *evaluation) tooFewLeft(problems []verdict.Problem) bool {
	lost := map[string]bool{}
	for _, p := range problems {
		if p.Severity == verdict.Fatal {
			lost[p.PodUID] = true
		}
	}
	if quorum, ok := e.podQuorum(); ok && len(lost) > 0 {
		w, _ := object.As[workload](e.Object)
		wanted, _ := w.wanted(e.Kind.Kind)
		return wanted-len(lost) < quorum.Of(wanted)
	}
	return len(lost) > 0
}

// blamable reports whether an object or a pod is known not to be of a revision that its parent is still replacing.
func (e *evaluation) blamable(o *object.Object) bool { return !o.Created.Time().Before(e.BlameFrom) }

// ownFailure returns the crash state that the object itself reports, if it reports one.
func (e *evaluation) ownFailure() verdict.Verdict {
	if e.rule.failure == nil {
		return verdict.Verdict{}
	}
	crash := e.rule.failure(e)
	if !e.blamable(e.Object) && crash.State == verdict.Failed {
		crash.State, crash.Advice = verdict.Pending, ""
	}
	if crash.State == verdict.Failed {
		crash.Advice = cmp.Or(crash.Advice, failFastAdvice)
	}
	return crash
}

// outOfGrace reports whether a state has outlasted error-grace. If it has not, v gets a timer for when it will.
func (e *evaluation) outOfGrace(lasted time.Duration, v *verdict.Verdict) bool {
	if e.Once || lasted >= e.ErrorGrace {
		return true
	}
	if e.FailFast {
		v.RecheckIn(e.ErrorGrace - lasted)
	}
	return false
}

func (e *evaluation) graceAdvice() string {
	if e.Once {
		return "nothing can clear in a single look; a wait with a timeout tolerates this for error-grace, and fail-fast=false for good"
	}
	return fmt.Sprintf("a longer error-grace than %s would have kept waiting", e.ErrorGrace)
}
