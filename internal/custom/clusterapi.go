package custom

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/object"
)

// Cluster API, checked against cluster.x-k8s.io/v1beta1 and v1beta2 (its API types at ae7ff047db), and Karpenter,
// checked against karpenter.sh/v1 (its API types at 226646810). v1beta2 has Available where v1beta1 has Ready, and no
// terminal failures.
func clusterAPIRules() table {
	changing, failed := tests{machinesChanging}, terminal(field("status.failureReason"))
	updated := either(replicas("updatedReplicas"), replicas("upToDateReplicas"))
	return table{
		"cluster.x-k8s.io Cluster": {
			ready: tests{phase("Provisioned"), either(has("Ready"), has("Available"))}, unless: changing, failed: failed, manages: nothing,
		},
		"cluster.x-k8s.io Machine": {ready: tests{phase("Running"), has("Ready")}, unless: tests{has("Updating")}, failed: failed, manages: nothing},
		"cluster.x-k8s.io MachineDeployment": {
			ready: tests{phase("Running"), replicas("readyReplicas"), replicas("replicas"), updated}, unless: changing, manages: nothing,
		},
		"cluster.x-k8s.io MachinePool": {unless: changing, manages: nothing},
		"controlplane.cluster.x-k8s.io KubeadmControlPlane": {
			ready:  tests{either(has("Ready"), has("Available")), replicas("readyReplicas"), replicas("replicas"), updated},
			unless: tests{machinesChanging, differs("spec.version", "status.version")}, manages: nothing,
		},
		"cluster.x-k8s.io MachineHealthCheck": {ready: tests{same("status.currentHealthy", "status.expectedMachines")}, manages: nothing},
		"cluster.x-k8s.io ClusterClass":       {ready: tests{either(has("VariablesReady"), has("VariablesReconciled"))}, manages: nothing},
		"*.cluster.x-k8s.io *Template":        static(),
		"karpenter.sh NodeClaim NodePool":     {ready: tests{has("Ready")}, unless: tests{has("DisruptionReason"), has("Disrupting")}},
	}
}

// machinesChanging tests for an upgrade or a resize in progress, through which a cluster stays Ready and Provisioned.
// v1beta1 keeps the newer conditions under status.v1beta2.
func machinesChanging(c *Resource) (string, bool) {
	for _, cond := range slices.Concat(c.conditions, object.ConditionsOf(c.status.Get("v1beta2.conditions"))) {
		atWork := cond.True() && hasWord("RollingOut ScalingUp ScalingDown Remediating", cond.Type)
		// An upgrade that an annotation defers is as far as it is meant to go.
		behind := cond.False() && !strings.HasSuffix(cond.Reason, "Deferred") &&
			hasWord("TopologyReconciled MachinesUpToDate ControlPlaneMachinesUpToDate WorkerMachinesUpToDate", cond.Type)
		if atWork || behind {
			return "it has " + cond.String(), true
		}
	}
	for _, part := range []string{"controlPlane", "workers"} {
		wanted, _ := c.status.Key(part).Key("desiredReplicas").Int()
		if updated, counted := c.status.Key(part).Key("upToDateReplicas").Int(); counted && updated < wanted {
			return fmt.Sprintf("status.%s.upToDateReplicas is %d of %d", part, updated, wanted), true
		}
	}
	return "", false
}
