package check

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/internal/workload"
)

// reportOf asks the object's kind what it shows of its versions.
func reportOf(in *Input) change.Report {
	if in.rule.Deployer == nil {
		return TemplateReport(in)
	}
	r := in.rule.Deployer.Report(in)
	r.OfChange = r.OfChange && in.ExpectRevision.IsSet()
	var stale bool
	// A failure of what the object is made from counts, though the object's own status is behind it.
	if r.Stale, stale = in.Custom.StaleStatus(); !stale && !r.Failure.Reason.IsSet() {
		r.Stale = r.Behind
	}
	return r
}

// TemplateReport is the report of a pod, or of a kind with a pod template. Its version is that template.
func TemplateReport(in *Input) (r change.Report) {
	applied := &r.Applied
	if in.rule.Revision != nil {
		applied.Revision.Text = in.rule.Revision(in)
	}
	if applied.ID, applied.Images = templateOf(in); len(applied.Images) == 0 {
		return r
	}
	if applied.Name = strings.Join(applied.Images, ", "); in.Object.Pod != nil {
		r.NeverRun = in.Object.Pod.NeverRun()
	}
	var behind bool
	if r.Unsettled, behind = controllerBehind(in); !behind && applied.Revision.Text != "" {
		applied.Name = fmt.Sprintf("rollout %s (%s)", applied.Revision.Text, applied.Name)
	}
	// The history may cost a request, so it is read only once the template has changed.
	if !behind && in.rule.Revisions != nil && in.History.tracker.HoldsOtherThan(applied.ID) {
		history := in.rule.Revisions(in, lookup.Purpose{Optional: true})
		if r.Reused = history.CurrentIsReused(); history.Access == lookup.Loading {
			r.Unsettled = lookup.Reading("earlier revisions")
		}
	}
	r.Idle = len(in.ExpectImages) > 0 && (in.rule.Pods == nil || wantedPods(in) == 0)
	if in.ExpectImages.NeedImageIDs(applied.Images) {
		r.ImageIDs = imageIDs(in)
	}
	return r
}

// templateOf identifies the pod template, and returns its images. A Pod and a Job go by their images alone, since
// controllers add to their specs, and a Job's labels hold its UID.
func templateOf(in *Input) (id string, images []string) {
	switch {
	case in.Object.Pod != nil:
		images = in.Object.Pod.Spec.Images()
	case in.rule.Template != nil:
		template := in.rule.Template(in)
		if images = template.Images(); len(images) > 0 && !in.Kind.Is(kinds.Job) {
			return strconv.FormatUint(template.Fingerprint(), 16), images
		}
	}
	return strings.Join(images, " "), images
}

// controllerBehind is Unobserved for the kinds whose controller numbers their revisions.
func controllerBehind(in *Input) (verdict.Verdict, bool) {
	if in.rule.Revisions == nil {
		return verdict.Verdict{}, false
	}
	return in.Unobserved()
}

func imageIDs(in *Input) map[string][]string {
	why, ids := lookup.Purpose{Input: "expect-image with a digest"}, map[string][]string{}
	if in.Local {
		why.Input = ""
	}
	for _, pod := range podsOf(in, why).Current {
		for run := range pod.Pod.Runs() {
			if run.ImageID != "" {
				ids[run.Spec.Image] = append(ids[run.Spec.Image], run.ImageID)
			}
		}
	}
	return ids
}

// NeedsRevision reports whether expect-revision is about an object with this report. It is about a target, and about
// a child that is fed from the same place as the target.
func (in *Input) NeedsRevision(r *change.Report) bool {
	return in.ExpectRevision.IsSet() && (!in.Managed || r.FedFrom(in.Source))
}

// sourceOf returns what the object passes down of where the expected revision comes from. That is remembered, since a
// source can move on to a later revision.
func sourceOf(in *Input) change.Source {
	own := &in.History.source
	if found := in.report.SourceOf(in.expects.Revision); in.expects.Revision.IsSet() && found.Place != (change.Place{}) {
		own.Place, own.Since = found.Place, cmp.Or(own.Since, found.Since)
	}
	return change.Source{Place: cmp.Or(in.Source, own.Place), Since: cmp.Or(own.Since, in.ChangeSince)}
}

// expectationOf returns the part of the wait's expectation that is about the object.
func expectationOf(in *Input, r *change.Report) change.Expectation {
	want := change.Expectation{Images: in.ExpectImages}
	if in.rule.ReportsRevision && in.NeedsRevision(r) {
		want.Revision = in.ExpectRevision
	}
	expects := len(want.Images) > 0 || want.Revision.IsSet()
	switch {
	case in.Managed || in.ExpectRevision.IsSet() && !expects: // a deployer may rewrite it on the way to the change
	case r.Applied.Number > 0 && (expects || in.wants(condition.Is[condition.Ready])):
		want.OnChange = change.Pin
	case in.rule.ReportsRevision:
	case slices.ContainsFunc(in.FailOn, condition.Is[condition.Superseded]):
		want.OnChange = change.Pin
	default:
		want.OnChange = change.Warn
	}
	return want
}

// stageVerdict is the verdict on an object that the wait's conditions are not asked of, because they would be asked of
// another version than the expected one. It applies fail-fast and the graces to what the tracker has found.
func stageVerdict(in *Input, seen change.Observation, supersededFor time.Duration) verdict.Verdict {
	v := seen.Verdict
	switch {
	case v.Reason == verdict.AwaitingChange && in.Managed && in.expects.Revision.IsSet():
		v.Advice = "it is fed from the same place as the target, and looks there on its own schedule: " +
			"have it refresh before the wait, or leave it out with exclude"
		if in.ExpectRevision.Later == nil {
			v.Advice += "; if it has gone past your commit, set allow-later-commits"
		}
	case v.Reason == verdict.AwaitingChange && in.rule.Pods != nil:
		pods := podsOf(in, lookup.Purpose{Advisory: true})
		v = withServing(in, v, pods)
		v.Problems = describePods(in, pods.Current)
		for i := range v.Problems {
			v.Problems[i].Earlier = true
		}
	case seen.Stage == change.Failed && (!in.FailFast || in.SpecMayChange):
		v.State = verdict.Pending
	case seen.Stage == change.Failed:
		v = afterGrace(in, v)
	case seen.BrokePin && !in.rule.ReportsRevision: // it is fail-on: superseded that pins a workload
		if pending, waiting := inFailOnGrace(in, supersededFor, seen.Change); waiting {
			return pending
		}
		v.FromFailOn = v.State == verdict.Failed
	}
	switch above := in.HeldUp; {
	case v.State != verdict.Pending:
	case in.rule.ReportsRevision:
		v = judgeStuck(in, v, workload.PodSet{})
	case seen.Stage == change.Awaited:
		if above.Message != "" {
			v.Message += "; " + above.Message
		}
		v = withStuck(in, v, verdict.Verdict{Reason: above.Reason, Message: above.Message, Advice: above.Advice}, above.MayBeMended)
	}
	return v
}

// deployed says what a deployer has done, and what its source has fetched. It is nil for any other kind.
func deployed(in *Input) *verdict.Deployed {
	if !in.rule.ReportsRevision {
		return nil
	}
	d := &verdict.Deployed{Version: in.report.Applied.Name}
	if in.rule.Verb != "" && d.Version != "" && !in.report.Unfinished {
		d.Done = in.rule.Verb + " " + d.Version
	}
	if source := in.report.SourceOf(in.expects.Revision); source.Label != "" && source.Revision.Is(in.expects.Revision) {
		d.Source, d.Fetched = source.Label, "fetched "+source.Revision.String()
	}
	return d
}

// changeGaps returns what is left open about the change though the object has it.
func changeGaps(in *Input, r *change.Report, seen change.Observation) []verdict.Gap {
	gaps := r.Gaps
	add := func(reason verdict.Reason, format string, args ...any) {
		gaps = append(gaps, verdict.Gapf(reason, format, args...))
	}
	if r.Reused && r.Applied.Number > 0 && in.expects.Revision.Text != strconv.Itoa(r.Applied.Number) {
		add(verdict.RolledBack, "%s is a rollback, so the last upgrade is not what runs: %s", r.Applied.Name, r.Applied.Origin)
	}
	if !in.Managed && r.Applied.Revision.MovesWith(in.expects.Revision.Text) {
		add(verdict.MovingReference, "expect-revision %s is taken for a branch, which passes on any commit; give the commit, "+
			"or a tag as refs/tags/NAME", in.expects.Revision.Text)
	}
	if h := in.History; seen.Images.Latest != "" && !r.Manifest && !h.absentAtFirst && (keepsEarlierPod(in) || !h.wasPending) {
		add(verdict.MovingReference, "%s was already running, so it may be an earlier build; give a unique tag or a digest", seen.Images.Latest)
	}
	if r.Idle && seen.Images.Unproven != "" {
		add(verdict.MovingReference, "it runs no pod at present, so nothing shows that %s has the expected digest", seen.Images.Unproven)
	}
	return gaps
}

// keepsEarlierPod reports whether a workload still has a pod that was ready at the first look, as when it is only being
// scaled up.
func keepsEarlierPod(in *Input) bool {
	if in.rule.Revisions == nil {
		return false
	}
	h, pods := in.History, podsOf(in, lookup.Purpose{})
	if h.readyAtFirst == nil && pods.Access == lookup.Known {
		h.readyAtFirst = map[string]bool{}
		for _, pod := range pods.Current {
			h.readyAtFirst[pod.UID] = isSettled(in, pod)
		}
	}
	return slices.ContainsFunc(pods.Current, func(pod *object.Object) bool { return h.readyAtFirst[pod.UID] })
}
