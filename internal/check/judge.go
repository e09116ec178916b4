package check

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Judge gives the verdict on one object. It changes the input and keeps no reference to it, so a caller may fill the
// same Input again.
func Judge(in *Input) Output {
	in.IgnoreGeneration, in.rule, in.delivery = in.AcceptStale, in.Kinds.For(in.Kind), in.Link.Delivery
	if user := cmp.Or(in.KindRules.For(in.Kind), in.HealthChecks.For(in.Kind)); user != nil {
		in.rule = in.rule.withUserRule(user)
	}
	in.inheritRevision()
	if in.Around == nil {
		in.Around = noNeighbours{}
	}
	if in.Witness != NoWitness {
		return witnessVerdict(in, judge(in).Verdict)
	}
	return judge(in)
}

func judge(in *Input) Output {
	h, read := in.History, in.Object
	if in.rule.Virtual != nil {
		o, v, ok := loadVirtual(in)
		if !ok {
			return withoutObject(in, v)
		}
		in.Object = o
	}
	h.Saw(in.Kind, in.Object)
	if in.Object == nil && in.Kind.Is(kinds.Job) && !in.Deletes() {
		if v, gone := goneJob(in); gone {
			return withoutObject(in, v)
		}
		in.Object = h.finished
	}
	if in.Object == nil && in.IsHook {
		in.Object = h.failedPod
	}
	if in.Object == nil {
		return withObjectsToDelete(in, judgeAbsent(in))
	}
	if in.Kind.Custom() {
		in.Custom = readCustom(in)
	}
	out := withObjectsToDelete(in, judgeObject(in))
	if in.IsReport {
		pods := podsOf(in, lookup.Purpose{Optional: true})
		out.Pods = slices.Concat(pods.Current, pods.Old)
	}
	if in.Object != read {
		out.Object = in.Object
	}
	return out
}

// readCustom decodes a custom resource. A deployer is judged again whenever a child or an upstream object changes, so
// its decoded form is cached.
func readCustom(in *Input) *custom.Resource {
	if in.rule.deployer == nil {
		return custom.Read(in.Subject, in.rule.custom)
	}
	h := in.History
	if h.decoded == nil || h.decoded.Subject != in.Subject {
		h.decoded = custom.Read(in.Subject, in.rule.custom)
	}
	return h.decoded
}

// judgeAbsent judges an object that does not exist. A listed child is left out if it is still missing after its
// controller applied the whole list during the wait. The controller must have been told not to create the child, and
// nothing else in the cluster shows that.
func judgeAbsent(in *Input) Output {
	neverSeen := !in.History.Seen() && !in.Deletes() && !in.AppliedAt.IsZero()
	if neverSeen && !in.AppliedAt.Before(in.Began.Truncate(time.Second)) {
		const why = "it is missing although its controller has just applied everything, so the controller is assumed to skip it"
		return Output{Verdict: verdict.Verdict{State: verdict.LeftOut, Message: why}}
	}
	out, _ := judgeConditions(in, change.Observation{})
	if neverSeen && out.Reason == verdict.NotFound {
		out.Advice = "its controller should create it at the next reconciliation; if the controller is set to skip it, exclude it"
	}
	return out
}

// withoutObject is the output when there is no object to judge. An object that fails because it was deleted keeps its
// last stage, so that the failure is not ignored as if the change had yet to reach the object.
func withoutObject(in *Input, v verdict.Verdict) Output {
	out := Output{Verdict: v}
	if v.State == verdict.Failed {
		out.Progress.Stage = in.History.tracker.Stage()
	}
	return out
}

// judgeObject checks, in this order: the expected change, fail-on, the wanted conditions, crash states, and children.
// So fail-on beats a condition that holds, and a condition that holds beats a crash state.
func judgeObject(in *Input) Output {
	if v, isOut := leftOut(in); isOut && (in.Object.Terminating() || !failOn(in).Reason.IsSet()) {
		return Output{Verdict: v}
	}
	if in.rule.deployer != nil {
		return judgeDeployer(in)
	}
	report := templateReport(in)
	return judgeAtStage(in, &report, in.History.tracker.Observe(expectationOf(in, &report), &report))
}

// judgeAtStage evaluates the wait's conditions if the object has the change, or if the change is not about the object.
// At any other stage, the stage itself gives the verdict.
func judgeAtStage(in *Input, report *change.Report, seen change.Observation) (out Output) {
	h := in.History
	supersededFor := h.lasted("Superseded", seen.BrokePin, in.Now)
	in.delivery = deliveryAt(in, seen.Stage)
	finished := in.Object.Pod != nil && in.Object.Pod.Finished() || in.Object == h.finished
	// A Job or a pod that finished without the change is the previous run. A selection leaves it out, and the wait for
	// a named object continues.
	if seen.Stage == change.Awaited && in.Origin == Selected && finished {
		return Output{Verdict: verdict.Verdict{State: verdict.LeftOut, Message: "it is an earlier run: " + seen.Verdict.Message}}
	}
	gates := true
	if seen.Stage == change.Unrelated || seen.Stage == change.Applied {
		out, gates = judgeConditions(in, seen)
		if seen.Change != "" {
			text := seen.Change + ", and the wait goes on with that; fail-on: superseded would end it"
			out.Notices = append(out.Notices, verdict.Notice{Warning: true, Text: text})
		}
	} else {
		out.Verdict = stageVerdict(in, seen, supersededFor)
		h.awaited = h.awaited || out.Reason != verdict.Loading
	}
	if in.position != nil {
		out.Verdict = withObstacles(in, out.Verdict)
	}
	if in.follows(seen.Stage) {
		out = withChildren(in, out, gates || in.Expects())
	}
	out.Progress, out.Revision, out.Arrived = seen.Join(out.Progress), report.Applied.Revision.Text, cmp.Or(seen.Arrived, out.Arrived)
	out.Deployed = deployed(in)
	out.Later, out.Gaps = seen.Later, append(out.Gaps, changeGaps(in, report, seen)...)
	if out.State == verdict.Met {
		h.firstErrors = nil
	}
	h.wasPending = h.wasPending || out.State == verdict.Pending && out.Reason != verdict.Loading
	notRunning := slices.ContainsFunc(out.Gaps, func(gap verdict.Gap) bool { return gap.Reason == verdict.Paused })
	if !report.Manifest && !notRunning && len(report.UnusedImages) == 0 && out.Images == nil {
		out.Images = report.Applied.Images
	}
	return out
}

// judgeConditions evaluates fail-on, for and for-any, and then the crash states. readyDecides is set if the wait needs
// the object to be ready, in which case its children must be ready too.
func judgeConditions(in *Input, seen change.Observation) (out Output, readyDecides bool) {
	trigger := failOn(in)
	v, readyDecides := wantedVerdict(in)
	if v.State == verdict.Met && seen.Stage == change.Applied {
		v = checkServing(in, seen.Images, readyDecides, v)
	}
	if trigger.Reason.IsSet() {
		trigger.Value = v.Value
		v = trigger
	}
	v.RecheckIn(trigger.Recheck)
	v.Hint = cmp.Or(v.Hint, trigger.Hint)
	switch {
	case in.Object == nil:
		return Output{Verdict: v}, false
	// A paused or suspended child is skipped. It is still waited for if its spec has the expected change, or if its
	// current pods crash.
	case in.Managed && (v.Reason == verdict.Paused || v.Reason == verdict.Suspended) && seen.Stage == change.Unrelated && !hasFaultyPods(in):
		if in.Custom != nil && in.Custom.Root.Get("spec.suspend").True() {
			v.Reason = verdict.Suspended
		}
		out.Verdict = verdict.Skipped(v.Reason, "it is "+strings.ToLower(v.Reason.String())+", so it is not waited for")
		out.Message = v.Message
		return out, false
	case in.wants(needsObject) || v.State == verdict.Failed || v.State == verdict.Pending && !in.Deletes():
		v, out.Tails = diagnose(in, v)
		out.Startup = startupOf(in, v)
	}
	out.Verdict = v
	out, isServed := withServingObject(in, out, seen.Stage)
	v = out.Verdict
	// A workload that expect-image is not about may be scaled to zero, since that may be part of the change.
	if !isServed && (seen.Stage == change.Applied || in.WantsHealth() && len(in.ExpectImages) == 0) {
		v = holdIfScaledDown(in, v)
	}
	if trigger.Reason == verdict.FailOnGrace && v.State != verdict.Failed {
		v.Reason = trigger.Reason
	}
	if v.State != verdict.Met && v.Hint == "" && in.rule.hint != nil {
		v.Hint = in.rule.hint(in)
	}
	if in.IsSecret() {
		v.Value = ""
	} else if v.Value == "" && in.rule.address != nil {
		v.Value = in.rule.address(in)
	}
	if in.hasHiddenPods {
		v = v.WithGap(verdict.OutsideTree, "Argo CD does not show its pods, so only its status was checked; "+
			"a project's namespaceResourceWhitelist needs Pod and ReplicaSet for that")
	}
	v.URL = urlOf(in)
	out.Verdict = v
	return withSecretMaker(in, out), readyDecides
}

// explainIfFailed returns the input with Explain set if the verdict has failed, so that a failure is explained at once.
func explainIfFailed(in *Input, v verdict.Verdict) *Input {
	if in.Explain || v.State != verdict.Failed {
		return in
	}
	failed := *in
	failed.Explain = true
	return &failed
}
