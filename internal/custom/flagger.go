package custom

import (
	"cmp"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
)

// Flagger, checked against flagger.app/v1beta1: its API types and its scheduler at 15bd6ad5.
func flaggerRules() table {
	return table{
		"flagger.app Canary": {
			ready: tests{
				phase("Initialized", "Succeeded"),
				when(field("status.lastPromotedSpec"), same("status.lastAppliedSpec", "status.lastPromotedSpec")),
			},
			manages: canaryManages,
		},
		"flagger.app MetricTemplate AlertProvider": static(),
	}
}

// canaryManages returns the workload that has the new revision, and then its primary, which gets that on promotion.
func canaryManages(c *Resource) Management {
	ref := c.root.Get("spec.targetRef")
	kind, name := cmp.Or(ref.Key("kind").Text(), "Deployment"), ref.Key("name").Text()
	if kind != "Deployment" && kind != "DaemonSet" {
		return Management{}
	}
	target := Managed{Kind: kinds.Ref{APIVersion: "apps/v1", Kind: kind}, Key: object.Key{Namespace: c.Object.Namespace, Name: name}}
	primary := target
	_, promoted := phase("Initializing", "Finalising")(c)
	primary.Name, primary.Outdated, primary.Optional = name+"-primary", !promoted, true
	return Management{Required: []Managed{target, primary}}
}
