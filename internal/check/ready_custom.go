package check

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/internal/workload"
)

// generalKind is the entry of a custom resource that has no rule.
func generalKind() Kind {
	return Kind{
		Ready: CustomReady, Failure: customFailure, Listed: OnlyExplains, hasEvents: true, mayOwnPods: true,
		intermediaries: []kinds.Resource{
			kinds.Deployment, kinds.StatefulSet, kinds.DaemonSet, kinds.CronJob, kinds.ReplicaSet, kinds.Job,
		},
	}
}

// CustomKind is the entry of a custom resource whose status this rule reads.
func CustomKind(rule custom.Rule) Kind {
	kind := generalKind()
	if kind.custom, kind.mayOwnPods = &rule, rule.Manages == nil; rule.IsStatic() {
		kind.Listed = NotFollowed
	}
	return kind
}

// GitOpsKind is the entry of a custom resource that applies the revisions of a source. Its events are not shown, since
// they only repeat its status, and outlive the revision that they are about.
func GitOpsKind(rule custom.Rule, deployer Deployer, verb string) Kind {
	kind := CustomKind(rule)
	kind.Verb, kind.hasEvents = verb, false
	kind.Deployer, kind.ReportsRevision, kind.Listed, kind.stuck = deployer, true, MustBeReady, reportedStuck
	return kind
}

// WorkloadKind is the entry of a custom resource that runs pods as a Deployment does.
func WorkloadKind(rule custom.Rule, deployer Deployer, pods func(*Input, lookup.Purpose) workload.PodSet) Kind {
	kind := CustomKind(rule)
	kind.Deployer, kind.Pods, kind.Listed, kind.stuck, kind.keepsProblems = deployer, pods, MustBeReady, podsStuck, true
	return kind
}

// customFailure gives error-grace to a failure that can clear. Under expect-revision the tracker reads the failures,
// since it knows whose they are.
func customFailure(in *Input) verdict.Verdict {
	if _, stale := staleByRule(in); stale || in.expects.Revision.IsSet() {
		return verdict.Verdict{}
	}
	crash := in.Custom.Failure()
	clears := crash.State == verdict.Pending && crash.Reason.IsSet()
	if lasted := in.History.lasted("Failure", clears, in.Now); clears && outOfGrace(in, lasted, &crash) {
		crash.State, crash.Advice = verdict.Failed, graceAdvice(in)
	}
	return crash
}

// acceptanceDelay is how long a status that only accepts the spec must stay so to be taken as final.
const acceptanceDelay = 20 * time.Second

// CustomReady adds to the custom package's verdict what needs the time, or the resource's pods.
func CustomReady(in *Input) verdict.Verdict {
	if _, stale := in.Custom.StaleStatus(); !stale && in.report.Behind.Reason.IsSet() {
		return in.report.Behind
	}
	v := in.Custom.Ready()
	switch {
	case v.State == verdict.Met && in.rule.ReportsRevision:
		v.Message = cmp.Or(deployed(in).Message(), v.Message)
	case v.State == verdict.Met:
		return checkCustomPods(in, v)
	case v.Reason == verdict.OnlyAccepted && !in.Custom.QuietSince().IsZero():
		if v.Recheck = acceptanceDelay - in.Now.Sub(in.Custom.QuietSince()); v.Recheck <= 0 {
			v = in.Custom.Inferred(verdict.Metf("%s", v.Message))
			return v.WithNote(fmt.Sprintf("nothing more has come for %s, so that is taken to be all that its controller reports", acceptanceDelay))
		}
	case v.Reason == verdict.NoStatus && !in.Custom.HasRule() && (in.Origin == Manifest || in.Origin == Managed) && !in.Local:
		// Manifests often hold kinds that never get a status.
		if v.Recheck = in.ErrorGrace - in.Now.Sub(in.Object.Created.Time()); v.Recheck <= 0 {
			v = verdict.Metf("it exists")
			v.Warning = fmt.Sprintf("it has no status after error-grace (%s), so it is taken for a kind that gets none", in.ErrorGrace)
		}
	}
	return v
}

// checkCustomPods holds back a resource whose status is known to run ahead of its pods.
func checkCustomPods(in *Input, v verdict.Verdict) verdict.Verdict {
	want := in.Custom.PodCheck()
	if len(want.Labels) == 0 {
		return v
	}
	var pods []*object.Object
	access := lookup.Denied
	if in.Follow {
		pods, access = in.Related.Find(lookup.Query{Kind: kinds.Pod, Namespace: in.Key.Namespace, Labels: want.Labels, Purpose: lookup.Purpose{Followed: true}})
	}
	if access != lookup.Known {
		return v.WithNote("its pods were not checked")
	}
	pods = slices.DeleteFunc(pods, func(pod *object.Object) bool { return pod.Pod == nil || pod.Pod.Finished() })
	outdated := slices.DeleteFunc(slices.Clone(pods), func(pod *object.Object) bool {
		return want.Image == "" || !slices.ContainsFunc(pod.Pod.Spec.Containers, func(c object.Container) bool {
			// A webhook may have moved the image to a mirror, so only its last part is compared.
			return c.Name == want.Container && path.Base(c.Image) != path.Base(want.Image) && !strings.Contains(c.Image, "@")
		})
	})
	switch ready := countReady(in, pods).ready; {
	case ready < want.Ready:
		return verdict.Pendingf(verdict.RollingOut, "%d of %d pods are ready", ready, want.Ready)
	case len(outdated) > 0:
		return verdict.Pendingf(verdict.RollingOut, "%s does not have the image %s yet", namePods(outdated), want.Image)
	}
	return v
}
