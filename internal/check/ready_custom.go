package check

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

func customRule() kindRule {
	return kindRule{
		ready:          customReady,
		failure:        customFailure,
		hasEvents:      true,
		children:       customChildren,
		intermediaries: []kinds.Resource{kinds.Deployment, kinds.StatefulSet, kinds.DaemonSet, kinds.CronJob, kinds.ReplicaSet, kinds.Job},
	}
}

// deliveryRule is for the GitOps kinds, which report a revision.
func deliveryRule() kindRule {
	rule := customRule()
	rule.delivery = func(e *evaluation) custom.Delivery { return e.custom().Delivery() }
	rule.revision = func(e *evaluation) string { return e.custom().Delivery().Applied.Text }
	return rule
}

// customFailure gives error-grace to a failure that can clear. Under expect-revision, checkRevision judges failures.
func customFailure(e *evaluation) verdict.Verdict {
	if e.ExpectRevision != "" && e.rule.delivery != nil {
		return verdict.Verdict{}
	}
	crash := e.custom().Failure()
	clears := crash.State == verdict.Pending && crash.Reason.IsSet()
	if lasted := e.History.lasted("Failure", clears, e.Now); clears && e.outOfGrace(lasted, &crash) {
		crash.State, crash.Advice = verdict.Failed, e.graceAdvice()
	}
	return crash
}

// custom reads the object as a custom resource, once for each evaluation.
func (e *evaluation) custom() *custom.Resource {
	if e.resource == nil {
		e.resource = custom.Read(e.Subject)
	}
	return e.resource
}

// acceptanceDelay is how long a status that only accepts the spec must stay so to be taken as final.
const acceptanceDelay = 20 * time.Second

// customReady adds to the custom package's verdict what needs the time, or the resource's pods.
func customReady(e *evaluation) verdict.Verdict {
	v := e.custom().Ready()
	switch {
	case v.State == verdict.Met:
		return e.checkCustomPods(v)
	case v.Reason == verdict.OnlyAccepted && !e.custom().QuietSince().IsZero():
		if v.Recheck = acceptanceDelay - e.Now.Sub(e.custom().QuietSince()); v.Recheck <= 0 {
			return verdict.Metf("%s", v.Message).WithNote(fmt.Sprintf("nothing more has come for %s, so that is taken to be all that its controller reports", acceptanceDelay))
		}
	case v.Reason == verdict.NoStatus && !e.custom().HasRule() && (e.Origin == Manifest || e.Origin == Managed) && !e.Local:
		// Manifests often hold kinds that never get a status.
		if v.Recheck = e.ErrorGrace - e.Now.Sub(e.Object.Created.Time()); v.Recheck <= 0 {
			v = verdict.Metf("it exists")
			v.Warning = fmt.Sprintf("it has no status after error-grace (%s), so it is taken for a kind that gets none", e.ErrorGrace)
		}
	}
	return v
}

// checkCustomPods holds back a resource whose status is known to run ahead of its pods.
func (e *evaluation) checkCustomPods(v verdict.Verdict) verdict.Verdict {
	want := e.custom().PodCheck()
	if len(want.Labels) == 0 {
		return v
	}
	var pods []*object.Object
	access := Denied
	if e.Follow {
		pods, access = e.Related.Find(Query{Kind: kinds.Pod, Namespace: e.Key.Namespace, Labels: want.Labels, Purpose: Purpose{Followed: true}})
	}
	if access != Known {
		return v.WithNote("its pods were not checked")
	}
	pods = slices.DeleteFunc(pods, func(pod *object.Object) bool { return pod.Pod == nil || pod.Pod.Finished() })
	outdated := slices.DeleteFunc(slices.Clone(pods), func(pod *object.Object) bool {
		return want.Image == "" || !slices.ContainsFunc(pod.Pod.Spec.Containers, func(c object.Container) bool {
			// A webhook may have moved the image to a mirror, so only its last part is compared.
			return c.Name == want.Container && path.Base(c.Image) != path.Base(want.Image) && !strings.Contains(c.Image, "@")
		})
	})
	switch ready := e.countReady(pods).ready; {
	case ready < want.Ready:
		return verdict.Pendingf(verdict.RollingOut, "%d/%d of its pods are Ready", ready, want.Ready)
	case len(outdated) > 0:
		return verdict.Pendingf(verdict.RollingOut, "%s does not have the image %s yet", namePods(outdated), want.Image)
	}
	return v
}
