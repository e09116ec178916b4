package check

import (
	"cmp"
	"fmt"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/internal/workload"
)

func jobReady(in *Input, j *workload.Job) verdict.Verdict {
	wanted := 1
	if j.Spec.Completions != nil {
		wanted = *j.Spec.Completions
	}
	progress := fmt.Sprintf("%d/%d completions, %d active, %d failed", j.Status.Succeeded, wanted, j.Status.Active, j.Status.Failed)
	var v verdict.Verdict
	switch result := workload.JobResult(in.Object); {
	case result.Type == "Complete":
		v = verdict.Metf("it is complete").WithNote(earlierRunNote(in, result))
	case result.Type == "Failed":
		v = verdict.Pendingf(verdict.Fault("JobFailed"), "it has given up: %s (%s)", result.SafeMessage(), result.Reason)
	case j.Spec.Suspend:
		v = verdict.Pendingf(verdict.Suspended, "it is suspended, with %s", progress)
	default:
		v = verdict.Pendingf(verdict.NotComplete, "%s", progress)
	}
	v.Ready, v.Wanted = j.Status.Succeeded, wanted
	return v
}

// goneJob gives the verdict on a Job that does not exist and whose result was never seen. A child Job, or a Job with a
// TTL in its manifest, is assumed to have succeeded, and leaves a gap. A Job that was seen running can fail as
// JobVanished. goneJob reports false if the usual handling of a missing object applies.
func goneJob(in *Input) (verdict.Verdict, bool) {
	h := in.History
	switch stage := h.tracker.Stage(); {
	case h.finished != nil:
	case h.running && (stage == change.Awaited || stage == change.Replaced): // the Job with the change will replace it
	case (in.Managed || in.Declared.HasTTL) && !in.Optional && !h.running:
		const note = "it is a Job that is gone, so it is taken to have succeeded"
		return verdict.Metf("it is not there").WithNote(note).WithGap(verdict.JobVanished, note), true
	case h.running && in.FailFast && (!in.Managed || !in.Optional && in.delivery.Phase == change.Delivered):
		return verdict.Failedf(verdict.JobVanished, "it was deleted before any result was seen"), true
	}
	return verdict.Verdict{}, false
}

// jobFailure fails on the FailureTarget condition as well as on Failed. Kubernetes sets FailureTarget as soon as the
// Job is certain to fail, and Failed only when all its pods have ended. FailureTarget is ignored under for-any and
// condition=Failed, where a failed Job may meet the wait.
func jobFailure(in *Input) verdict.Verdict {
	result := workload.JobResult(in.Object)
	failed := result.Type == "Failed" && in.Object == in.History.finished
	if target := in.Object.Status().Conditions.Get("FailureTarget"); result.Type == "" && target.True() && len(in.ForAny) == 0 && !in.wants(condition.IsTrue("Failed")) {
		result, failed = target, true
	}
	if !failed {
		return verdict.Verdict{}
	}
	return verdict.Failedf(verdict.Fault(cmp.Or(result.Reason, "JobFailed")), "it has given up: %s (%s)", result.SafeMessage(), result.Reason).WithAdvice(earlierRunNote(in, result))
}
