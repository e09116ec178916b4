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

// customKind is the Table entry of a custom resource that has the given rule.
func customKind(rule custom.Rule) Kind {
	kind := generalKind()
	kind.custom, kind.mayOwnPods = &rule, rule.Manages == nil
	switch {
	case rule.IsStatic():
		kind.Listed = deploy.NotFollowed
	case rule.Deploys:
		kind.Listed = deploy.MustBeReady
	}
	return kind
}

// withUserRule returns a copy of the kind whose readiness and own failures come from the user's rule. Pods are still
// judged in the kind's usual way. So are children, unless the rule sets follow or explainedBy.
func (rule Kind) withUserRule(user *custom.Rule) *Kind {
	rule.user = user
	rule.Ready = func(in *Input) verdict.Verdict { return settledReady(in, custom.Read(in.Subject, user)) }
	rule.Failure = func(in *Input) verdict.Verdict { return failureAfterGrace(in, custom.Read(in.Subject, user)) }
	return &rule
}

// customFailure returns the failure that a custom resource's rule finds, unless the status is stale. Under an
// expectation it returns nothing for a GitOps object. The faults in the object's deploy.State are used instead, because
// they show which change caused them.
func customFailure(in *Input) verdict.Verdict {
	if _, stale := staleByRule(in); stale || in.Expects() && in.rule.reports >= deploy.Faults {
		return verdict.Verdict{}
	}
	return failureAfterGrace(in, in.Custom)
}

// failureAfterGrace applies error-grace to a failure that can clear. The grace restarts only after the failure has been
// absent for the rule's settle time.
func failureAfterGrace(in *Input, c *custom.Resource) verdict.Verdict {
	crash := c.Failure()
	if in.IsCause && crash.Reason != verdict.InvalidInput { // the owner may be about to retry with a new object
		crash.State = verdict.Pending
	}
	mayClear := crash.State == verdict.Pending && crash.Reason.IsSet()
	if !mayClear && in.History.has("Failure") {
		if left := c.Settle() - in.History.lasted("Cleared", true, in.Now); left > 0 {
			crash.RecheckIn(left)
			return crash
		}
	}
	in.History.lasted("Cleared", false, in.Now)
	if lasted := in.History.lasted("Failure", mayClear, in.Now); mayClear && in.grace().IsOver(lasted, &crash) {
		crash.State, crash.Advice = verdict.Failed, in.grace().Advice()
	}
	return crash
}

// settledReady keeps a ready resource pending until it has been ready for the rule's settle time. With timeout: 0 or
// local, the status is taken as it is.
func settledReady(in *Input, c *custom.Resource) verdict.Verdict {
	v := c.Ready()
	if c.Settle() == 0 || in.Once || in.Local {
		return v
	}
	held := in.History.lasted(fmt.Sprint("Ready at generation ", in.Object.Generation.N), v.State == verdict.Met, in.Now)
	if v.State == verdict.Met && held < c.Settle() {
		v.State, v.Reason, v.Recheck = verdict.Pending, verdict.NotReady, c.Settle()-held
		v.Message += fmt.Sprintf("; it must stay ready for %s, since its controller briefly reports ready while it tries a spec", c.Settle())
	}
	return v
}

// acceptanceDelay is how long a status that only says Accepted or Synced must stay unchanged before it counts as ready.
const acceptanceDelay = 20 * time.Second

// customReady takes the verdict of package custom, and adds the checks that need a clock or the resource's pods.
func customReady(in *Input) verdict.Verdict {
	if _, stale := in.Custom.StaleStatus(); !stale {
		if v, isBehind := in.statusBehind(); isBehind {
			return v
		}
	}
	v := settledReady(in, in.Custom)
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

// checkCustomPods keeps a resource pending until its pods are ready and have the new image. It applies to kinds whose
// status is known to report ready before the pods are.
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
		return verdict.Pendingf(verdict.RollingOut, "the image %[2]s has not reached %[1]s yet", namePods(outdated), want.Image)
	}
	return v
}
