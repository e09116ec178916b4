package check

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/diff"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// diagnose adds what is wrong with the object and its pods to a verdict, and fails a pending one on a crash state.
// It runs for verdicts that are met too, so that restarts are counted from the start of the wait.
func (e *evaluation) diagnose(v *verdict.Verdict) {
	var pods podSet
	var problems []verdict.Problem
	if e.rule.pods != nil {
		pods = e.pods(Purpose{Advisory: e.StableFor == 0 && !e.LiveLogs})
		if pods.access == Known {
			problems = e.podProblems(pods.current, v)
		}
		e.tailLogs(pods.current, v.State)
	}
	e.checkBackends(v)
	own := e.ownFailure()
	v.RecheckIn(own.Recheck)
	if v.State == verdict.Met {
		noteRestarts(v, pods.current)
		e.readChanges(pods)
		return
	}
	if e.rule.pods != nil {
		v.Problems = e.withLogs(problems, pods, v)
	}
	// An object that is being deleted does not fail the wait: it may be replaced, and a pod that is stopped passes through Failed.
	if v.State != verdict.Failed && !e.beingDeleted() {
		e.judgeCrash(v, own, problems)
	}
	if v.State != verdict.Failed && !e.beingDeleted() {
		e.judgeStuck(v, pods)
	}
	if v.State != verdict.Failed && (e.rule.pods != nil || e.rule.hasEvents) {
		e.reportEvents(pods.current)
	}
	e.Explain = e.Explain || v.State == verdict.Failed
	e.readChanges(pods)
}

func (e *evaluation) judgeCrash(v *verdict.Verdict, own verdict.Verdict, problems []verdict.Problem) {
	worst, troubled := v.WorstProblem()
	switch {
	case own.State == verdict.Failed && e.FailFast:
		v.State, v.Reason, v.Message = verdict.Failed, own.Reason, own.Message
		v.Advice = cmp.Or(own.Advice, worst.Advice)
	case e.FailFast && e.tooFewLeft(problems):
		v.State, v.Reason, v.Advice = verdict.Failed, problems[0].Reason, problems[0].Advice
	case own.Reason.IsSet() && (own.Reason != verdict.RollingOut || !troubled):
		v.Reason = own.Reason
		if own.Message != v.Message {
			v.Message += "; " + own.Message
		}
	case troubled:
		v.Reason, v.Advice = worst.Reason, cmp.Or(worst.Advice, v.Advice)
	}
}

// checkBackends counts the restarts behind a Service for stable-for, and says what is wrong with its pods when none serves.
func (e *evaluation) checkBackends(v *verdict.Verdict) {
	if e.rule.backends == nil || e.StableFor == 0 && (v.State == verdict.Met || !e.Explain) {
		return
	}
	backends, access := e.rule.backends(e, Purpose{Advisory: e.StableFor == 0})
	if access != Known {
		return
	}
	e.podProblems(backends, &verdict.Verdict{}) // for their restarts alone
	if v.Reason == verdict.NoEndpoints {
		v.Problems = e.describePods(backends)
	}
}

// describePods gives the problems of pods that are not judged, so none of them is fatal.
func (e *evaluation) describePods(pods []*object.Object) []verdict.Problem {
	scratch := *e
	scratch.History = &History{}
	problems := scratch.podProblems(pods, &verdict.Verdict{})
	for i := range problems {
		problems[i].Severity = min(problems[i].Severity, verdict.Reported)
	}
	return problems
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

// withLogs adds the running containers to the problems where their logs matter though they have no fault: for a Job,
// when fail-on holds, and when log= has not matched.
func (e *evaluation) withLogs(problems []verdict.Problem, pods podSet, v *verdict.Verdict) []verdict.Problem {
	isJob := e.rule.result != nil
	if isJob || len(problems) == 0 && (v.FromFailOn || v.Reason == verdict.LogNotMatched) {
		problems = append(slices.Clone(problems), runningContainers(pods.current, problems, isJob)...)
	}
	if !e.rule.keepsProblems || pods.access != Known {
		return problems
	}
	h := e.History
	switch {
	case len(problems) > 0 || len(pods.current) > 0:
		h.problems = problems
	case h.problems == nil && isJob: // its controller is already deleting its pods
		h.problems = runningContainers(pods.old, nil, false)
	}
	return h.problems
}

func runningContainers(pods []*object.Object, known []verdict.Problem, onlyRunning bool) (problems []verdict.Problem) {
	hasProblem := map[containerKey]bool{}
	for _, p := range known {
		hasProblem[containerKey{p.PodUID, p.Container}] = true
	}
	for _, pod := range pods {
		for run := range pod.Pod.Runs() {
			if run.Lasting() && run.State.Waiting == nil && (run.State.Running != nil || !onlyRunning) && !hasProblem[containerKey{pod.UID, run.Name}] {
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

// tailLogs has the logs of the pods read as they come: to print them under live-logs, and to keep the last lines of a
// Job's, whose controller may delete its pods when it fails.
func (e *evaluation) tailLogs(pods []*object.Object, state verdict.State) {
	keep := e.KeepLogs && e.rule.result != nil && state == verdict.Pending && e.Explain
	if !keep && !e.LiveLogs {
		return
	}
	for _, pod := range pods {
		for run := range pod.Pod.Runs() {
			if (run.State.Waiting == nil || run.Last.Terminated != nil) && (e.LiveLogs || run.State.Running != nil || !pod.Pod.Finished()) {
				e.Related.Tail(pod, run, e.rule.result != nil || pod.Pod.Spec.RestartPolicy != "Always")
			}
		}
	}
}

// readChanges compares the pod template with that of the revision before. The history of revisions may cost a request,
// so it is read only to explain; what was read once is kept for a later pass.
func (e *evaluation) readChanges(pods podSet) {
	h := &e.History.change
	if e.rule.revisions == nil || e.template == nil {
		return
	}
	if fingerprint := e.fingerprint(); h.changesOf != fingerprint && (e.Explain || pods.historyRead) {
		history := e.rule.revisions(e, Purpose{Advisory: true, Optional: true})
		if previous := history.previous(); history.current != nil && previous != nil {
			h.changesOf, h.changedSince = fingerprint, strconv.FormatInt(previous.number, 10)
			h.changes = diff.Templates(previous.template, history.current.template)
		}
	}
	if h.changes != nil && h.changesOf == e.fingerprint() {
		e.live.Changes, e.live.ChangedSince = h.changes, h.changedSince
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

// graceAdvice explains why a single look fails on a state that a wait would have given time to clear.
func (e *evaluation) graceAdvice() string {
	if e.Once {
		return "nothing can clear in a single look; a wait with a timeout tolerates this for error-grace"
	}
	return ""
}
