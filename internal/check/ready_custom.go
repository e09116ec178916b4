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
	kind.custom, kind.mayOwnPods = &rule, rule.Manages == nil
	switch {
	case rule.IsStatic():
		kind.Listed = deploy.NotFollowed
	case rule.Deploys:
		kind.Listed = deploy.MustBeReady
	}
	return kind
}

// withUserRule replaces a kind's readiness and its own failures. Its pods are judged as before, and so are its children
// unless the rule says otherwise.
func (rule Kind) withUserRule(user *custom.Rule) *Kind {
	rule.user = user
	rule.Ready = func(in *Input) verdict.Verdict { return settledReady(in, custom.Read(in.Subject, user)) }
	rule.Failure = func(in *Input) verdict.Verdict { return failureAfterGrace(in, custom.Read(in.Subject, user)) }
	return &rule
}

// customFailure leaves a GitOps object's failures to the faults of its state under an expectation, since those say more
// of whose they are.
func customFailure(in *Input) verdict.Verdict {
	if _, stale := staleByRule(in); stale || in.Expects() && in.rule.reports >= deploy.Faults {
		return verdict.Verdict{}
	}
	return failureAfterGrace(in, in.Custom)
}

// failureAfterGrace gives error-grace to a failure that can clear. It has cleared once it has stayed away for as long as
// the kind's status takes to settle.
func failureAfterGrace(in *Input, c *custom.Resource) verdict.Verdict {
	crash := c.Failure()
	if in.IsCause && crash.Reason != verdict.InvalidInput { // its owner may be about to try again with another object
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

// settledReady holds a pass back until the kind's status has settled. A single look takes the status as it is.
func settledReady(in *Input, c *custom.Resource) verdict.Verdict {
	v := c.Ready()
	if c.Settle() == 0 || in.Once || in.Local {
		return v
	}
	held := in.History.lasted(fmt.Sprint("Ready at generation ", in.Object.Generation.N), v.State == verdict.Met, in.Now)
	if v.State == verdict.Met && held < c.Settle() {
		v.State, v.Reason, v.Recheck = verdict.Pending, verdict.NotReady, c.Settle()-held
		v.Message += fmt.Sprintf("; that has to hold for %s, since its controller also says so while it tries a spec", c.Settle())
	}
	return v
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
