package custom

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/object"
)

// Cluster API, checked against cluster.x-k8s.io/v1beta1 and v1beta2 (its API types at ae7ff047db), and Karpenter,
// checked against karpenter.sh/v1 (its API types at 226646810). v1beta2 has Available where v1beta1 has Ready, and no
// Terminal failures.
func clusterAPIRules() Rules {
	changing, failed := Tests{machinesChanging}, Terminal(Field("status.failureReason"))
	updated := Either(Replicas("updatedReplicas"), Replicas("upToDateReplicas"))
	return Rules{
		"cluster.x-k8s.io Cluster": {
			Ready: Tests{Phase("Provisioned"), Either(Has("Ready"), Has("Available"))}, Unless: changing, Failed: failed, Manages: Nothing,
		},
		"cluster.x-k8s.io Machine": {Ready: Tests{Phase("Running"), Has("Ready")}, Unless: Tests{Has("Updating")}, Failed: failed, Manages: Nothing},
		"cluster.x-k8s.io MachineDeployment": {
			Ready: Tests{Phase("Running"), Replicas("readyReplicas"), Replicas("replicas"), updated}, Unless: changing, Manages: Nothing,
		},
		"cluster.x-k8s.io MachinePool": {Unless: changing, Manages: Nothing},
		"controlplane.cluster.x-k8s.io KubeadmControlPlane": {
			Ready:  Tests{Either(Has("Ready"), Has("Available")), Replicas("readyReplicas"), Replicas("replicas"), updated},
			Unless: Tests{machinesChanging, differs("spec.version", "status.version")}, Manages: Nothing,
		},
		"cluster.x-k8s.io MachineHealthCheck": {Ready: Tests{Same("status.currentHealthy", "status.expectedMachines")}, Manages: Nothing},
		"cluster.x-k8s.io ClusterClass":       {Ready: Tests{Either(Has("VariablesReady"), Has("VariablesReconciled"))}, Manages: Nothing},
		"*.cluster.x-k8s.io *Template":        Static(),
		"karpenter.sh NodeClaim NodePool":     {Ready: Tests{Has("Ready")}, Unless: Tests{Has("DisruptionReason"), Has("Disrupting")}},
	}
}

// machinesChanging tests for an upgrade or a resize in progress, through which a cluster stays Ready and Provisioned.
// v1beta1 keeps the newer conditions under status.v1beta2.
func machinesChanging(c *Resource) (string, bool) {
	for _, cond := range slices.Concat(c.Conditions, object.ConditionsOf(c.Status.Get("v1beta2.conditions"))) {
		atWork := cond.True() && hasWord("RollingOut ScalingUp ScalingDown Remediating", cond.Type)
		// An upgrade that an annotation defers is as far as it is meant to go.
		behind := cond.False() && !strings.HasSuffix(cond.Reason, "Deferred") &&
			hasWord("TopologyReconciled MachinesUpToDate ControlPlaneMachinesUpToDate WorkerMachinesUpToDate", cond.Type)
		if atWork || behind {
			return "it has " + cond.String(), true
		}
	}
	for _, part := range []string{"controlPlane", "workers"} {
		wanted, _ := c.Status.Key(part).Key("desiredReplicas").Int()
		if updated, counted := c.Status.Key(part).Key("upToDateReplicas").Int(); counted && updated < wanted {
			return fmt.Sprintf("status.%s.upToDateReplicas is %d of %d", part, updated, wanted), true
		}
	}
	return "", false
}
