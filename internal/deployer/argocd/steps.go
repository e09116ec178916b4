package argocd

import (
	"slices"

	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
)

// steps says how an Application's ApplicationSet controls its syncs under RollingSync.
type steps struct {
	// rolling says that the set starts the syncs in place of auto-sync. It is also true while the set is being read.
	rolling bool
	// stepPassed says that the set is past the step in which it would sync the compared revision. The set returns to
	// that step only for another revision or another template.
	stepPassed bool
}

// setSteps is the part of an ApplicationSet that each of its Applications reads. It is decoded once for all of them.
type setSteps struct {
	Spec struct {
		Strategy struct {
			Type string `json:"type"`
		} `json:"strategy"`
	} `json:"spec"`
	Status struct {
		Applications stepsByName `json:"applicationStatus"`
	} `json:"status"`
}

type applicationStep struct {
	Application string   `json:"application"`
	Status      string   `json:"status"`
	Revisions   []string `json:"targetRevisions"`
}

type stepsByName map[string]applicationStep

// UnmarshalJSON implements json.Unmarshaler.
func (byName *stepsByName) UnmarshalJSON(data []byte) error {
	var list []applicationStep
	err := object.Unmarshal(data, &list)
	*byName = make(stepsByName, len(list))
	for _, step := range list {
		(*byName)[step.Application] = step
	}
	return err
}

func stepsOf(v *deploy.View) steps {
	owner := v.Object.Controller()
	if owner.Kind != "ApplicationSet" || v.Local {
		return steps{}
	}
	kind, access := v.Related.Resolve(kinds.Ref{APIVersion: owner.APIVersion, Kind: owner.Kind})
	var found []*object.Object
	if access == lookup.Known {
		found, access = v.Related.Find(lookup.Query{
			Kind: kind, Namespace: v.Namespace, Name: owner.Name, Purpose: lookup.Purpose{Advisory: true, Optional: true},
		})
	}
	if len(found) == 0 {
		return steps{rolling: access == lookup.Loading}
	}
	set, _ := object.As[setSteps](found[0])
	step := set.Status.Applications[v.Name]
	return steps{
		rolling:    set.Spec.Strategy.Type == "RollingSync",
		stepPassed: (step.Status == "Progressing" || step.Status == "Healthy") && slices.Equal(step.Revisions, revisionsOf(v.Custom.Status.Key("sync"))),
	}
}

// lastSync is operationOf, corrected by the ApplicationSet's status. A failed sync whose source has extra fields
// belongs to an earlier spec if RollingSync has yet to reach the Application.
func lastSync(v *deploy.View) operation {
	op := operationOf(v.Custom)
	if op.hasExtraFields && op.failed() && v.Custom.Status.Get("sync.status").Text() == "OutOfSync" {
		set := stepsOf(v)
		op.current = !set.rolling || set.stepPassed
		op.ofPresentSpec = op.current
	}
	return op
}
