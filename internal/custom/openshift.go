package custom

import (
	"cmp"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
)

// OLM and OpenShift, checked against operators.coreos.com/v1alpha1 (its API types at 3048ccd), and the v1 types of
// apps, build, image and route in openshift/api at 2a3d73913.
func openShiftRules() table {
	return table{
		"operators.coreos.com Subscription": {
			// With manual approval, an upgrade that awaits it is the steady state of an installed operator.
			ready:   tests{field("status.installedCSV"), either(atLatestCSV, has("InstallPlanPending,reason=RequiresApproval"))},
			unless:  tests{has("ResolutionFailed"), has("InstallPlanFailed"), has("BundleUnpackFailed"), has("BundleUnpacking")},
			manages: subscriptionManages,
		},
		// OLM takes a ClusterServiceVersion out of the phase Failed again when its cause has gone.
		"operators.coreos.com ClusterServiceVersion": {ready: tests{phase("Succeeded")}},
		"operators.coreos.com InstallPlan":           {ready: tests{phase("Complete")}, failed: terminal(phase("Failed")), manages: nothing},
		"operators.coreos.com CatalogSource":         {ready: tests{field("status.connectionState.lastObservedState", "READY")}},
		"operators.coreos.com OperatorGroup":         static(),
		"apps.openshift.io DeploymentConfig": {
			ready: tests{has("Progressing,reason=NewReplicationControllerAvailable"), replicas("availableReplicas"), replicas("replicas")},
			// It owns the ReplicationControllers of its earlier revisions too, so its pods are not followed.
			manages: nothing,
		},
		"route.openshift.io Route":       {ready: tests{each("ingress", entryRule{needed: "Admitted"})}, manages: nothing},
		"build.openshift.io Build":       {ready: tests{phase("Complete")}, failed: terminal(phase("Failed", "Error", "Cancelled"))},
		"build.openshift.io BuildConfig": static(),
		"image.openshift.io ImageStream": static(),
	}
}

func atLatestCSV(c *Resource) (string, bool) {
	if seen, upgrading := differs("status.currentCSV", "status.installedCSV")(c); upgrading {
		return seen, false
	}
	return field("status.state", "AtLatestKnown")(c)
}

// subscriptionManages names the ClusterServiceVersion, which owns the operator's Deployments. During an upgrade the
// installed one is being replaced.
func subscriptionManages(c *Resource) Management {
	installed, current := c.status.Key("installedCSV").Text(), c.status.Key("currentCSV").Text()
	name := cmp.Or(current, installed)
	if _, awaitsApproval := has("InstallPlanPending,reason=RequiresApproval")(c); awaitsApproval {
		name = installed
	}
	return Management{Required: []Managed{{
		Kind: kinds.Ref{APIVersion: "operators.coreos.com/v1alpha1", Kind: "ClusterServiceVersion"}, Key: object.Key{Namespace: c.Object.Namespace, Name: name},
	}}}
}
