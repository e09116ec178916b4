package argocd

import (
	"slices"

	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
)

// steps is what an Application's ApplicationSet does about its syncs.
type steps struct {
	// rolling says that the set starts them, in place of auto-sync, or has yet to be read.
	rolling bool
	// over says that the set is past the step in which it would sync the compared revision. It comes back to that step
	// only for another revision or another template.
	over bool
}

func stepsOf(in *check.Input) steps {
	owner := in.Object.Controller()
	if owner.Kind != "ApplicationSet" || in.Local {
		return steps{}
	}
	kind, access := in.Related.Resolve(kinds.Ref{APIVersion: owner.APIVersion, Kind: owner.Kind})
	var found []*object.Object
	if access == check.Known {
		found, access = in.Related.Find(check.Query{
			Kind: kind, Namespace: in.Key.Namespace, Name: owner.Name, Purpose: check.Purpose{Advisory: true, Optional: true},
		})
	}
	if len(found) == 0 {
		return steps{rolling: access == check.Loading}
	}
	set, compared := object.ValueOf(found[0].Unstructured(kind)), revisionsOf(in.Custom.Status.Key("sync"))
	return steps{
		rolling: set.Get("spec.strategy.type").Text() == "RollingSync",
		over: slices.ContainsFunc(set.Get("status.applicationStatus").List(), func(entry object.Value) bool {
			status := entry.Key("status").Text()
			return entry.Key("application").Text() == in.Key.Name && (status == "Progressing" || status == "Healthy") &&
				slices.EqualFunc(entry.Key("targetRevisions").List(), compared, func(v object.Value, text string) bool { return v.Text() == text })
		}),
	}
}

// lastSync is operationOf with what the ApplicationSet knows. A failed sync with more fields than the source is an
// earlier one if RollingSync has yet to reach the Application.
func lastSync(in *check.Input) operation {
	op := operationOf(in.Custom)
	if op.leftOver && op.failed() && in.Custom.Status.Get("sync.status").Text() == "OutOfSync" {
		set := stepsOf(in)
		op.current = !set.rolling || set.over
	}
	return op
}
