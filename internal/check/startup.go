package check

import (
	"slices"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/podhealth"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/internal/workload"
)

// startupOf says whether other containers may be waiting for the object to start. That is so for a running Job and for
// a StatefulSet with no ready pod, unless the verdict v shows a fault in the object itself.
func startupOf(in *Input, v verdict.Verdict) (s podhealth.Startup) {
	isStarting, hasFault := false, v.Reason.Depth() >= verdict.Faulty
	switch {
	case in.Kind.Is(kinds.Job):
		result := workload.JobResult(in.Object)
		isStarting, s.DoneAt = result.Type == "" && v.Reason != verdict.Suspended, result.Changed.Time()
		// A Job's retries do not count as a fault, because a migration's first tries fail while the database starts.
		if worst, _ := v.WorstProblem(); worst.ExitCode != nil && worst.Severity <= verdict.Reported {
			hasFault = false
		}
	case in.Kind.Is(kinds.StatefulSet) && wantedPods(in) > 0:
		set := podsOf(in, lookup.Purpose{Advisory: true, Optional: true})
		w, _ := object.As[workload.Replicated](in.Object)
		// A StatefulSet whose pods have restarted does not count as starting. Otherwise two crashing StatefulSets would
		// each excuse the other's crashes.
		isStarting = w.Status.Ready == 0 && !slices.ContainsFunc(set.Current, hasRestarted)
		for _, pod := range slices.Concat(set.Current, set.Old) {
			if since := pod.Pod.Status.Conditions.Get("Ready").Changed.Time(); pod.Pod.Ready() && (s.DoneAt.IsZero() || since.Before(s.DoneAt)) {
				s.DoneAt = since
			}
		}
	}
	if isStarting && v.State == verdict.Pending && !hasFault {
		s.Awaited = object.Ref{Kind: in.Kind.Ref(), Key: in.Key}.String()
	}
	return s
}

func hasRestarted(pod *object.Object) bool {
	for run := range pod.Pod.Runs() {
		if run.Restarts > 0 {
			return true
		}
	}
	return false
}
