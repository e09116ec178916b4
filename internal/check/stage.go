package check

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// expectationOf returns the part of the wait's expectation that can be about an object of this kind.
func expectationOf(in *Input, r *change.Report) change.Expectation {
	want := change.Expectation{Images: in.ExpectImages}
	if in.rule.ReportsRevision() {
		want.Revision = in.ExpectRevision
	}
	expects := len(want.Images) > 0 || want.Revision.IsSet()
	switch {
	// A deployer may rewrite the object before the change arrives.
	case in.Managed || in.ExpectRevision.IsSet() && !expects:
	case r.Applied.Number > 0 && (expects || in.wants(condition.Is[condition.Ready])):
		want.OnChange = change.Pin
	case in.rule.ReportsRevision():
	case slices.ContainsFunc(in.FailOn, condition.Is[condition.Superseded]):
		want.OnChange = change.Pin
	default:
		want.OnChange = change.Warn
	}
	return want
}

// stageVerdict is the verdict on an object that is at another version than the expected one. The wait's conditions are
// not evaluated for such an object.
func stageVerdict(in *Input, seen change.Observation, supersededFor time.Duration) verdict.Verdict {
	v := seen.Verdict
	switch {
	case v.Reason == verdict.AwaitingChange && in.rule.Pods != nil:
		pods := podsOf(in, lookup.Purpose{Advisory: true})
		v = withServing(in, v, pods)
		v.Problems = in.podJudge().Describe(pods.Current)
		for i := range v.Problems {
			v.Problems[i].Earlier = true
		}
	case seen.BrokePin && !in.rule.ReportsRevision(): // a workload is pinned only by fail-on: superseded
		if pending, waiting := inFailOnGrace(in, supersededFor, seen.Change); waiting {
			return pending
		}
		v.FromFailOn = v.State == verdict.Failed
	}
	return v
}

// changeGaps returns the gaps about the change: the reasons why an object that seems to have the change may be running
// something else.
func changeGaps(in *Input, r *change.Report, seen change.Observation) []verdict.Gap {
	var gaps []verdict.Gap
	var expected string
	if in.position != nil {
		gaps, expected = in.state.Gaps, in.position.Want.Revision.Text
	}
	add := func(reason verdict.Reason, format string, args ...any) {
		gaps = append(gaps, verdict.Gapf(reason, format, args...))
	}
	if r.Reused && r.Applied.Number > 0 && expected != strconv.Itoa(r.Applied.Number) {
		add(verdict.RolledBack, "%s is a rollback, so the last upgrade is not what runs: %s", r.Applied.Name, r.Applied.Origin)
	}
	if !in.Managed && r.Applied.Revision.MovesWith(expected) {
		add(verdict.MovingReference, "expect-revision %s is taken for a branch, which passes on any commit; give the commit, "+
			"or a tag as refs/tags/NAME", expected)
	}
	if h := in.History; seen.Images.Latest != "" && !r.Manifest && !h.absentAtFirst && (keepsEarlierPod(in) || !h.wasPending) {
		add(verdict.MovingReference, "%s was already running, so it may be an earlier build; give a unique tag or a digest", seen.Images.Latest)
	}
	if given, live := differingImage(in); given != "" {
		add(verdict.ImageDiffers, "its manifest has the image %s, and it has %s; if a later step sets the image, give that as expect-image", given, live)
	}
	if r.Idle && seen.Images.Unproven != "" {
		add(verdict.MovingReference, "it runs no pod at present, so nothing shows that %s has the expected digest", seen.Images.Unproven)
	}
	return gaps
}

// differingImage finds a container whose live image differs from the image in the manifest, and returns both images. A
// mirror's name for the same image is no difference. A container whose repository expect-image names is skipped, since
// expect-image decides there.
func differingImage(in *Input) (given, live string) {
	var have map[string]string
	switch {
	case len(in.Declared.Images) == 0 || !in.WantsHealth():
		return "", ""
	case in.Object.Pod != nil:
		have = in.Object.Pod.Spec.ImagesByContainer()
	case in.rule.Template != nil:
		have = in.rule.Template(in).ImagesByContainer()
	default:
		return "", ""
	}
	for _, container := range slices.Sorted(maps.Keys(in.Declared.Images)) {
		given, live = in.Declared.Images[container], have[container]
		if given == live || strings.TrimSpace(given) == "" {
			continue
		}
		if image := change.ParseImage(live); !image.IsOrMirrors(change.ParseImage(given)) && len(in.ExpectImages.Of(image.Repository)) == 0 {
			return verdict.Brief(given), cmp.Or(live, "no container "+verdict.Brief(container))
		}
	}
	return "", ""
}

// keepsEarlierPod reports whether a workload still has a pod that was ready when its pods were first read, as when the
// workload is only being scaled up.
func keepsEarlierPod(in *Input) bool {
	if in.rule.Revisions == nil {
		return false
	}
	h, pods := in.History, podsOf(in, lookup.Purpose{})
	if h.readyAtFirst == nil && pods.Access == lookup.Known {
		h.readyAtFirst = map[string]bool{}
		for _, pod := range pods.Current {
			h.readyAtFirst[pod.UID] = in.podJudge().IsSettled(pod)
		}
	}
	return slices.ContainsFunc(pods.Current, func(pod *object.Object) bool { return h.readyAtFirst[pod.UID] })
}
