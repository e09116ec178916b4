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
		failure:        func(e *evaluation) verdict.Verdict { return e.custom().Failure() },
		intermediaries: []kinds.Resource{kinds.Deployment, kinds.StatefulSet, kinds.DaemonSet, kinds.CronJob, kinds.ReplicaSet, kinds.Job},
	}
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
	if v.Reason != custom.NoStatus || e.custom().HasRule() || e.Origin != Manifest || e.Local {
		return v
	}
	v.Recheck = e.ErrorGrace - e.Now.Sub(e.Object.Created.Time())
	if v.Recheck <= 0 {
		v = verdict.Metf("it exists")
		v.Warning = fmt.Sprintf("it has no status after error-grace (%s), so it is taken for a kind that gets none", e.ErrorGrace)
	}
	return v
}
