package check

import (
	"fmt"

	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/kinds"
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
	clears := crash.State == verdict.Pending && crash.Reason != ""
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

// customReady adds one case to the custom package's verdict. Manifests often hold kinds that never get a status, so
// an object of an unknown kind from a manifest passes with a warning when it has had none for error-grace.
func customReady(e *evaluation) verdict.Verdict {
	v := e.custom().Ready()
	if v.Reason != custom.NoStatus || e.custom().HasRule() || e.Origin != Manifest && e.Origin != Managed || e.Local {
		return v
	}
	v.Recheck = e.ErrorGrace - e.Now.Sub(e.Object.Created.Time())
	if v.Recheck <= 0 {
		v = verdict.Metf("it exists")
		v.Warning = fmt.Sprintf("it has no status after error-grace (%s), so it is taken for a kind that gets none", e.ErrorGrace)
	}
	return v
}
