package check

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/podhealth"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/internal/workload"
)

// diagnose adds the problems of the object and its pods to a verdict, and fails a pending verdict on a crash state. It
// also runs for a verdict that is met, so that restarts are counted from the start of the wait.
func diagnose(in *Input, v verdict.Verdict) (_ verdict.Verdict, tails []Tail) {
	var pods workload.PodSet
	var problems []verdict.Problem
	if in.rule.Pods != nil {
		pods = podsOf(in, lookup.Purpose{Advisory: in.StableFor == 0 && !in.LiveLogs})
		if pods.Access == lookup.Known {
			problems = in.podJudge().Problems(&in.History.pods, pods.Current, &v)
		}
		tails = logsToTail(in, pods.Current, v.State)
	}
	v = checkBackends(in, v)
	own := ownFailure(in)
	v.RecheckIn(own.Recheck)
	if v.State == verdict.Met {
		return withChanges(in, withRestarts(v, pods.Current), pods), tails
	}
	if in.rule.Pods != nil {
		v = withServing(in, v, pods)
		v.Problems = withLogs(in, problems, pods, v)
	}
	// An object that is being deleted does not fail the wait: it may be replaced, and a pod that is stopped passes
	// through Failed.
	if v.State != verdict.Failed && !beingDeleted(in) {
		if v = judgeCrash(in, v, own, problems); v.State != verdict.Failed {
			v = judgeStuck(in, v, pods)
		}
	}
	if v.State != verdict.Failed && (in.rule.Pods != nil || in.rule.hasEvents) {
		v.Notices = append(v.Notices, eventNotices(in, pods.Current, v.Message)...)
	}
	return withChanges(explainIfFailed(in, v), v, pods), tails
}

func judgeCrash(in *Input, v verdict.Verdict, own verdict.Verdict, problems []verdict.Problem) verdict.Verdict {
	worst, troubled := v.WorstProblem()
	switch {
	case own.State == verdict.Failed && in.FailFast:
		v.State, v.Reason, v.Message, v.KeepsReason = verdict.Failed, own.Reason, own.Message, own.KeepsReason
		v.Advice = cmp.Or(own.Advice, worst.Advice)
	case in.FailFast && tooFewViablePods(in, problems):
		v.State, v.Reason, v.Advice = verdict.Failed, problems[0].Reason, problems[0].Advice
	case own.Reason.IsSet() && (own.Reason != verdict.RollingOut || !troubled):
		v.Reason = own.Reason
		if !strings.Contains(v.Message, own.Message) {
			v.Message += "; " + own.Message
		}
	case troubled:
		v.Reason, v.Advice = worst.Reason, cmp.Or(worst.Advice, v.Advice)
		if in.rule.backends != nil { // the pods belong to a workload, whose own verdict explains them better
			v.Reason = v.Reason.AsConsequence()
		}
	}
	return v
}

// checkBackends counts the restarts of a Service's pods for stable-for. If the Service has no ready endpoint, it also
// adds those pods' problems to the verdict.
func checkBackends(in *Input, v verdict.Verdict) verdict.Verdict {
	if in.rule.backends == nil || in.StableFor == 0 && (v.State == verdict.Met || !in.Explain) {
		return v
	}
	backends, access := in.rule.backends(in, lookup.Purpose{Advisory: in.StableFor == 0})
	if access != lookup.Known {
		return v
	}
	in.podJudge().Problems(&in.History.pods, backends, &verdict.Verdict{}) // called only to record restarts
	if v.Reason == verdict.NoEndpoints {
		v.Problems = in.podJudge().Describe(backends)
	}
	return v
}

// hasFaultyPods reports whether a current pod of the object crashes or cannot start.
func hasFaultyPods(in *Input) bool {
	return in.rule.Pods != nil && slices.ContainsFunc(in.podJudge().Describe(podsOf(in, lookup.Purpose{}).Current), verdict.Problem.IsCrash)
}

func withRestarts(v verdict.Verdict, pods []*object.Object) verdict.Verdict {
	restarts := 0
	for _, pod := range pods {
		for run := range pod.Pod.Runs() {
			restarts += run.Restarts
		}
	}
	if restarts > 0 {
		v.Note = strings.TrimPrefix(v.Note+"; its containers have restarted "+verdict.Count(restarts, "time"), "; ")
	}
	return v
}

// withLogs adds entries for healthy running containers to the problems, so that the report shows their logs. It does so
// for a Job, when fail-on holds, and when log= has not matched. For a kind that deletes its pods as it fails, it
// returns the last problems that were seen.
func withLogs(in *Input, problems []verdict.Problem, pods workload.PodSet, v verdict.Verdict) []verdict.Problem {
	isJob := in.Kind.Is(kinds.Job)
	if isJob || len(problems) == 0 && (v.FromFailOn || v.Reason == verdict.LogNotMatched) {
		problems = append(slices.Clone(problems), podhealth.RunningContainers(pods.Current, problems, isJob)...)
	}
	if !in.rule.keepsProblems || pods.Access != lookup.Known {
		return problems
	}
	h := in.History
	switch {
	case len(problems) > 0 || len(pods.Current) > 0:
		h.problems = problems
	case h.problems == nil && isJob: // the Job controller is already deleting the pods
		h.problems = podhealth.RunningContainers(pods.Old, nil, false)
	}
	return h.problems
}

// logsToTail returns the container logs to stream during the wait. Under live-logs they are printed. For a Job or a
// hook the last lines are kept, because its pods may be deleted when it fails.
func logsToTail(in *Input, pods []*object.Object, state verdict.State) (tails []Tail) {
	keep := in.KeepLogs && (in.Kind.Is(kinds.Job) || in.IsHook) && state == verdict.Pending && in.Explain
	if !keep && !in.LiveLogs {
		return nil
	}
	for _, pod := range pods {
		wanted := in.LiveLogs || !pod.Pod.Finished() || in.IsHook && pod.Pod.Status.Phase == "Failed"
		for run := range pod.Pod.Runs() {
			if (run.State.Waiting == nil || run.Last.Terminated != nil) && (wanted || run.State.Running != nil) {
				tails = append(tails, Tail{pod, run, in.Kind.Is(kinds.Job) || pod.Pod.Spec.RestartPolicy != "Always"})
			}
		}
	}
	return tails
}

// withChanges adds how the pod template differs from the previous revision's. Reading the revision history may cost a
// request, so it is read only once the wait explains itself, or if finding the pods has read it already. The result is
// kept in the history, so that a later pass can show it too.
func withChanges(in *Input, v verdict.Verdict, pods workload.PodSet) verdict.Verdict {
	h := in.History
	if in.rule.Revisions == nil || h.changesOf == "" && !in.Explain && !pods.HistoryRead {
		return v
	}
	id, _ := templateOf(in)
	if h.changesOf != id && (in.Explain || pods.HistoryRead) {
		history := in.rule.Revisions(in, lookup.Purpose{Advisory: true, Optional: true})
		if changes, made, ok := history.LastChange(); ok {
			h.changesOf, h.changes = id, changes
			if made.Before(changeBegan(in)) && (!history.CurrentIsReused() || !h.wasPending) && in.Managed {
				h.changes = nil // the differences come from an earlier deploy
			}
		}
	}
	if h.changes != nil && h.changesOf == id {
		v.Changes = h.changes
	}
	return v
}

// changeBegan estimates when the change began. Anything older belongs to an earlier change. The estimate only affects
// what a report shows, and never a verdict.
func changeBegan(in *Input) time.Time {
	const usualLead = 5 * time.Minute // how long a deploy is assumed to start before its wait
	return cmp.Or(in.Link.Origin.Since, in.delivery.Began, in.Began.Add(-usualLead))
}

// tooFewViablePods reports whether so many pods have a fatal problem that the rest cannot meet the wait. Without a
// quorum, one such pod is enough.
func tooFewViablePods(in *Input, problems []verdict.Problem) bool {
	lost := map[string]bool{}
	for _, p := range problems {
		if p.Severity == verdict.Fatal {
			lost[p.PodUID] = true
		}
	}
	if quorum, ok := podQuorum(in); ok && len(lost) > 0 {
		w, _ := object.As[workload.Replicated](in.Object)
		wanted, _ := w.Wanted(in.Kind.Kind)
		return wanted-len(lost) < quorum.Of(wanted)
	}
	return len(lost) > 0
}

// ownFailure returns the crash state that the object itself reports, if it reports one.
func ownFailure(in *Input) verdict.Verdict {
	if in.rule.Failure == nil {
		return verdict.Verdict{}
	}
	crash := in.rule.Failure(in)
	if crash.State == verdict.Failed && !in.isOwnFailureToBlame() {
		crash.State, crash.Advice = verdict.Pending, ""
	}
	return asHook(in, crash)
}
