package check

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Judge gives the verdict on one object.
func Judge(in Input) Output {
	later := in.ExpectRevision.Later
	if later == nil || !in.Kinds.For(in.Kind).ReportsRevision {
		return judge(&in)
	}
	// Only a judgement shows which commits matter. If git has yet to place one of them, the judgement is undone.
	before := in.History.clone()
	out := judge(&in)
	questions := later.Unanswered()
	passesAnyway := out.State == verdict.Met && len(out.Gaps) == 0 && in.report.Applied.Revision.Match(in.ExpectRevision) == in.ExpectRevision.Text
	if len(questions) == 0 || !in.expects.Revision.IsSet() || passesAnyway {
		return out
	}
	*in.History = before
	return Output{
		Verdict:  verdict.Pendingf(verdict.AwaitingChange, "asking git whether commit %.7s contains %s", questions[0].Commit, in.ExpectRevision),
		Progress: change.Progress{Stage: change.Awaited, Items: []string{change.RevisionItem}}, Questions: questions,
	}
}

func judge(in *Input) Output {
	h := in.History
	in.IgnoreGeneration, in.rule, in.report = in.AcceptStale, in.Kinds.For(in.Kind), &noReport
	if user := cmp.Or(in.KindRules.For(in.Kind), in.HealthChecks.For(in.Kind)); user != nil {
		in.rule = in.rule.withUserRule(user)
	}
	read := in.Object
	if in.rule.Load != nil {
		o, v, ok := in.rule.Load(in)
		if !ok {
			return withoutObject(in, v)
		}
		in.Object = o
	}
	h.Saw(in.Kind, in.Object)
	h.sawParent(in)
	if in.Object == nil && in.Kind.Is(kinds.Job) && !in.Deletes() {
		if v, gone := goneJob(in); gone {
			return withoutObject(in, v)
		}
		in.Object = h.finished
	}
	if in.Object == nil && in.IsHook {
		in.Object = h.failedPod
	}
	if v, never := neverCreated(in); never {
		return Output{Verdict: v}
	}
	if in.Object == nil {
		out, _ := judgeConditions(in, change.Observation{})
		return withRemains(in, out)
	}
	if in.Kind.Custom() {
		in.Custom = custom.Read(in.Subject, in.rule.custom)
	}
	out := withRemains(in, judgeObject(in))
	if in.Object != read {
		out.Object = in.Object
	}
	return out
}

// withoutObject is the output for an object that cannot be judged. One that fails by being gone keeps its last stage,
// so that the failure is not taken for that of an object that the change has yet to reach.
func withoutObject(in *Input, v verdict.Verdict) Output {
	out := Output{Verdict: v}
	if v.State == verdict.Failed {
		out.Progress.Stage = in.History.tracker.Stage()
	}
	return out
}

// judgeObject goes in this order: the expected change, fail-on, the wanted conditions, crash states, and children. So
// fail-on beats a condition that holds, and a condition that holds beats a crash state.
func judgeObject(in *Input) (out Output) {
	if v, isOut := leftOut(in); isOut && (in.Object.Terminating() || !failOn(in).Reason.IsSet()) {
		return Output{Verdict: v}
	}
	report := new(reportOf(in))
	if in.rule.Deployer != nil {
		in.report = new(*report)
	}
	if in.Managed && report.Suspended && !in.Deletes() {
		return Output{Verdict: verdict.Skipped(verdict.Suspended, "it is suspended, so it is not waited for")}
	}
	in.expects = expectationOf(in, report)
	seen := in.History.tracker.Observe(in.expects, report)
	in.History.sawAttempt(report.Attempted.Revision.Is(in.expects.Revision))
	supersededFor := in.History.lasted("Superseded", seen.BrokePin, in.Now)
	source := sourceOf(in)
	if in.SpecMayChange = in.SpecMayChange || report.SpecMayChange; report.SpecMayChange || mayBeEarlierHook(in, seen.Stage) {
		in.BlameFrom = farFuture
	}
	finished := in.Object.Pod != nil && in.Object.Pod.Finished() || in.Object == in.History.finished
	if seen.Stage == change.Awaited && in.Origin == Selected && finished {
		return Output{Verdict: verdict.Verdict{State: verdict.LeftOut, Message: "it is an earlier run: " + seen.Verdict.Message}}
	}
	in.History.awaited = in.History.awaited || seen.Stage == change.Awaited || seen.Stage == change.Applying
	switch seen.Stage {
	case change.Awaited, change.Replaced: // what it manages is of another version, and is not followed
		out.Verdict = stageVerdict(in, seen, supersededFor)
	case change.Applying, change.Failed:
		out.Verdict = stageVerdict(in, seen, supersededFor)
		out = withChildren(in, out, source, true)
	default:
		var readyDecides bool
		out, readyDecides = judgeConditions(in, seen)
		out = withChildren(in, out, source, readyDecides || in.Expects())
		if seen.Change != "" {
			text := seen.Change + ", and the wait goes on with that; fail-on: superseded would end it"
			out.Notices = append(out.Notices, verdict.Notice{Warning: true, Text: text})
		}
	}
	out = withHoldUps(in, out, source)
	out.Progress, out.Revision, out.Arrived = seen.Join(out.Progress), report.Applied.Revision.Text, cmp.Or(seen.Arrived, out.Arrived)
	out.Deployed = deployed(in)
	out.Later, out.Gaps = seen.Later, append(out.Gaps, changeGaps(in, report, seen)...)
	if out.State == verdict.Met {
		in.History.firstError = time.Time{}
	}
	in.History.wasPending = in.History.wasPending || out.State == verdict.Pending && out.Reason != verdict.Loading
	notRunning := slices.ContainsFunc(out.Gaps, func(gap verdict.Gap) bool { return gap.Reason == verdict.Paused })
	if !report.Manifest && !notRunning && len(report.NeverRun) == 0 && out.Images == nil {
		out.Images = report.Applied.Images
	}
	return out
}

// judgeConditions also reports whether the wait needs the object to be ready, and so needs its children to be.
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
	// A paused object is waited for if it has the expected change, which it is not running, or if its new pods crash.
	case in.Managed && (v.Reason == verdict.Paused || v.Reason == verdict.Suspended) && seen.Stage == change.Unrelated && !hasFaultyPods(in):
		if in.Custom != nil && in.Custom.Root.Get("spec.suspend").True() {
			v.Reason = verdict.Suspended
		}
		out.Verdict = verdict.Skipped(v.Reason, "it is "+strings.ToLower(v.Reason.String())+", so it is not waited for")
		out.Message = v.Message
		return out, false
	case in.wants(needsObject) || v.State == verdict.Failed || v.State == verdict.Pending && !in.Deletes():
		v, out.Tails = diagnose(in, v)
	}
	// A workload that expect-image is not about may be what the change scales down.
	if seen.Stage == change.Applied || in.WantsHealth() && len(in.ExpectImages) == 0 {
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
	out.Verdict = v
	return out, readyDecides
}

// explaining returns the input for what follows a verdict. A failure is explained at once.
func explaining(in *Input, v verdict.Verdict) *Input {
	if in.Explain || v.State != verdict.Failed {
		return in
	}
	failed := *in
	failed.Explain = true
	return &failed
}
