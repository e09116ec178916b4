package custom

import (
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
			return fmt.Sprintf("status.byPod[%d]: %s", i, v.Message), false
		}
		if errors := entry.Key("errors"); !errors.Empty() {
			return fmt.Sprintf("status.byPod[%d].errors is %s", i, verdict.Brief(errors.String())), false
		}
		if c.Kind.Kind != "ConstraintTemplate" && !entry.Key("enforced").True() {
			return fmt.Sprintf("status.byPod[%d].enforced is not true", i), false
		}
	}
	return fmt.Sprintf("status.byPod has %s of this generation", verdict.Count(len(entries), "pod")), len(entries) > 0
}
