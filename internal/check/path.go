package check

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/internal/workload"
)

// Dependency is an object that a controller waits for before it works on another.
type Dependency struct {
	Kind kinds.Ref
	object.Key
	// Place is where it is fed from.
	Place change.Place
}

// withHoldUps says what a deployer is waiting for, and adds its dependencies as children. One that is fed from the
// place of the expected revision is on the change's path, so it can fail the wait. The others only explain it.
func withHoldUps(in *Input, out Output, source change.Source) Output {
	if out.State != verdict.Pending {
		return out
	}
	if text := in.report.WaitsFor; text != "" && !in.report.Stuck.Reason.IsSet() {
		if out.Advice = ""; !verdict.Repeats(out.Message, text) {
			out.Message += "; " + text
		}
	}
	if in.rule.Dependencies == nil || !in.Follow || in.Local || in.Deletes() || !in.Explain || in.Depth >= MaxDepth {
		return out
	}
	for _, dependency := range in.rule.Dependencies(in) {
		child := Child{Kind: dependency.Kind, Key: dependency.Key, Origin: Managed, IsDependency: true}
		if child.Source, child.ChangeSince = source.Place, source.Since; dependency.Place.SameAs(source.Place) {
			child.Role = verdict.CanFail
		}
		child.ArrivedInWait, child.SpecMayChange, child.BlameFrom = true, in.SpecMayChange, in.BlameFrom
		if ValidName(child.Key) {
			out.Children = append(out.Children, child)
		}
	}
	return out
}

// HoldUp is a parent's trouble, in the words that its child reports it with. Only a stuck state has a Reason.
type HoldUp struct {
	Reason          verdict.Reason
	Message, Advice string
	// MayBeMended says that the parent's own parent may be about to replace the spec that is at fault.
	MayBeMended bool
}

// holdUpOf says what may keep an expected image from a deployer's children. An error may be the previous commit's, so it
// is only named.
func holdUpOf(in *Input) HoldUp {
	r, subject := in.report, strings.ToLower(in.Kind.Kind)+"/"+in.Key.Name
	switch {
	case !in.ExpectsOnlyImages() || !in.rule.ReportsRevision:
	case in.SpecMayChange && in.HeldUp.Reason.IsSet():
		return in.HeldUp
	case r.Blocked.Reason.IsSet():
		return HoldUp{r.Blocked.Reason, subject + " is held up: " + r.Blocked.Message, r.Blocked.Advice, in.SpecMayChange}
	case r.Failure.Reason.IsSet():
		return HoldUp{Message: fmt.Sprintf("%s has %s: %s", subject, r.Failure.Reason, r.Failure.Message)}
	case r.MayBlock != "":
		return HoldUp{Message: subject + " may be held up: " + r.MayBlock}
	}
	return HoldUp{}
}

// reportedStuck is the stuck states of a deployer, which its report has.
func reportedStuck(in *Input, _ workload.PodSet) verdict.Verdict { return in.report.Stuck }

// afterGrace fails an error that a controller retries, once error-grace has passed since the first one. A retry that
// is under way may succeed, so this is asked only while the error shows.
func afterGrace(in *Input, v verdict.Verdict) verdict.Verdict {
	h := in.History
	h.firstError = cmp.Or(h.firstError, in.Now)
	if v.State == verdict.Pending && outOfGrace(in, in.Now.Sub(h.firstError), &v) {
		v.State, v.Advice = verdict.Failed, cmp.Or(graceAdvice(in), v.Advice)
	}
	return v
}

// asHook gives a hook's own failure the weight that it has for the controller that runs it.
func asHook(in *Input, crash verdict.Verdict) verdict.Verdict {
	if crash.State != verdict.Failed || in.HookFailure == custom.Final {
		return crash
	}
	if crash.State = verdict.Pending; in.HookFailure == custom.Retried {
		return afterGrace(in, crash)
	}
	return crash
}

// mayBeEarlierHook reports whether a GitOps controller may be running a hook for the commit before the expected one.
// Under expect-image alone, only a hook's own image shows that it is not.
func mayBeEarlierHook(in *Input, stage change.Stage) bool {
	return in.HookFailure == custom.Retried && in.ExpectsOnlyImages() && stage == change.Unrelated
}

// neverCreated is the verdict on a listed object that is absent just after its controller has applied the whole list.
// The controller must have been told not to create it, which shows nowhere in the cluster.
func neverCreated(in *Input) (verdict.Verdict, bool) {
	const recent = time.Minute
	const why = "it is not there though its controller has just applied the list, so that is taken to ignore it"
	switch {
	case in.History.Seen() || in.Deletes() || in.AppliedAt.Before(in.Began.Add(-recent)):
		return verdict.Verdict{}, false
	case in.AppliedAt.Before(in.Began.Truncate(time.Second)): // it could also have been deleted since
		return verdict.Skipped(verdict.NotApplied, why), true
	}
	return verdict.Verdict{State: verdict.LeftOut, Message: why}, true
}
