package custom

import (
	"cmp"
	"fmt"

	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Gatekeeper, checked against the status that each of its pods writes: status.gatekeeper.sh/v1beta1 at dd8507eb97.
func gatekeeperRules() Rules {
	return Rules{
		"templates.gatekeeper.sh ConstraintTemplate": {Ready: Tests{Field("status.created", "true"), takenByEveryPod}},
		"constraints.gatekeeper.sh *":                {Ready: Tests{takenByEveryPod}},
	}
}

func takenByEveryPod(c *Resource) (string, bool) {
	entries := c.Status.Key("byPod").List()
	for i, entry := range entries {
		if v, stale := c.Stale(object.ParseGeneration(entry.Key("observedGeneration").Text())); stale {
			return fmt.Sprintf("Gatekeeper's pod %d: %s", i+1, v.Message), false
		}
		if errors := entry.Key("errors"); !errors.Empty() {
			return fmt.Sprintf("Gatekeeper's pod %d reports: %s", i+1, c.Object.Quote(cmp.Or(append(errors.List(), errors)[0].Key("message").Text(), "an error"))), false
		}
		if c.Kind.Kind != "ConstraintTemplate" && !entry.Key("enforced").True() {
			return fmt.Sprintf("Gatekeeper's pod %d does not enforce it", i+1), false
		}
	}
	return fmt.Sprintf("its present spec has reached %s of Gatekeeper", verdict.Count(len(entries), "pod")), len(entries) > 0
}
