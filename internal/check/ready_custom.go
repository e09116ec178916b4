package check

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// generalKind is the entry of a custom resource that has no rule.
func generalKind() Kind {
	return Kind{
		Ready: customReady, Failure: customFailure, Listed: deploy.OnlyExplains, hasEvents: true, mayOwnPods: true,
		intermediaries: []kinds.Resource{
			kinds.Deployment, kinds.StatefulSet, kinds.DaemonSet, kinds.CronJob, kinds.ReplicaSet, kinds.Job,
		},
	}
}

// customKind is the entry of a custom resource whose status this rule reads.
func customKind(rule custom.Rule) Kind {
	kind := generalKind()
	if kind.custom, kind.mayOwnPods = &rule, rule.Manages == nil; rule.IsStatic() {
		kind.Listed = deploy.NotFollowed
	}
	return kind
}

// customFailure gives error-grace to a failure that can clear. Under an expectation a GitOps object's failures are
// the faults of its state, which say more of whose they are.
func customFailure(in *Input) verdict.Verdict {
	if _, stale := staleByRule(in); stale || in.Expects() && in.rule.reports >= deploy.Faults {
		return verdict.Verdict{}
	}
	crash := in.Custom.Failure()
	clears := crash.State == verdict.Pending && crash.Reason.IsSet()
	if lasted := in.History.lasted("Failure", clears, in.Now); clears && in.grace().IsOver(lasted, &crash) {
		crash.State, crash.Advice = verdict.Failed, in.grace().Advice()
	}
	return crash
}

// acceptanceDelay is how long a status that only accepts the spec must stay so to be taken as final.
const acceptanceDelay = 20 * time.Second

// customReady adds to the custom package's verdict what needs the time, or the resource's pods.
func customReady(in *Input) verdict.Verdict {
	if _, stale := in.Custom.StaleStatus(); !stale {
		if v, isBehind := in.behind(); isBehind {
			return v
		}
	}
	v := in.Custom.Ready()
	switch {
	case v.State == verdict.Met && in.rule.ReportsRevision():
		v.Message = cmp.Or(deployed(in).Message(), v.Message)
		return withSummary(in, v)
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
			v = verdict.Metf("it exists").
				WithGap(verdict.NoRule, "it has no status after error-grace (%s), so its operator may not be running; %s",
					in.ErrorGrace, in.Custom.OfferStaticRule())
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
	switch ready := in.podJudge().CountReady(pods).Ready; {
	case ready < want.Ready:
		return verdict.Pendingf(verdict.RollingOut, "%d of %d pods are ready", ready, want.Ready)
	case len(outdated) > 0:
		return verdict.Pendingf(verdict.RollingOut, "%s does not have the image %s yet", namePods(outdated), want.Image)
	}
	return v
}
