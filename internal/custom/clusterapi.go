package custom

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/object"
)

// machinesAreChanging tests for an upgrade or a resize in Cluster API. A Cluster stays Ready and Provisioned during
// both. v1beta1 keeps the newer conditions under status.v1beta2.
func machinesAreChanging(c *Resource) (string, bool) {
	for _, cond := range slices.Concat(c.Conditions, object.ConditionsOf(c.Status.Get("v1beta2.conditions"))) {
		atWork := cond.True() && hasWord("RollingOut ScalingUp ScalingDown Remediating", cond.Type)
		// An upgrade that the user has deferred with an annotation is not waited for.
		behind := cond.False() && !strings.HasSuffix(cond.Reason, "Deferred") &&
			hasWord("TopologyReconciled MachinesUpToDate ControlPlaneMachinesUpToDate WorkerMachinesUpToDate", cond.Type)
		if atWork || behind {
			return "it has " + cond.String(), true
		}
	}
	for _, part := range []string{"controlPlane", "workers"} {
		wanted, _ := c.Status.Key(part).Key("desiredReplicas").Int()
		if updated, counted := c.Status.Key(part).Key("upToDateReplicas").Int(); counted && updated < wanted {
			return fmt.Sprintf("%d of the %d machines of its %s are up to date", updated, wanted, field{part}.words()), true
		}
	}
	return "", false
}
