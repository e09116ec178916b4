package custom

import (
	"cmp"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
)

// OLM and OpenShift, checked against operators.coreos.com/v1alpha1 (its API types at 3048ccd), and the v1 types of
// apps, build, image and route in openshift/api at 2a3d73913.
func openShiftRules() Rules {
	return Rules{
		"operators.coreos.com Subscription": {
			// With manual approval, an upgrade that awaits it is the steady state of an installed operator.
			Ready:   Tests{Field("status.installedCSV"), Either(atLatestCSV, Has("InstallPlanPending,reason=RequiresApproval"))},
			Unless:  Tests{Has("ResolutionFailed"), Has("InstallPlanFailed"), Has("BundleUnpackFailed"), Has("BundleUnpacking")},
			Manages: subscriptionManages,
		},
		// OLM takes a ClusterServiceVersion out of the phase Failed again when its cause has gone.
		"operators.coreos.com ClusterServiceVersion": {Ready: Tests{Phase("Succeeded")}},
		"operators.coreos.com InstallPlan":           {Ready: Tests{Phase("Complete")}, Failed: Terminal(Phase("Failed")), Manages: Nothing},
		"operators.coreos.com CatalogSource":         {Ready: Tests{Field("status.connectionState.lastObservedState", "READY")}},
		"operators.coreos.com OperatorGroup":         Static(),
		"apps.openshift.io DeploymentConfig": {
			Ready: Tests{Has("Progressing,reason=NewReplicationControllerAvailable"), Replicas("availableReplicas"), Replicas("replicas")},
			// It owns the ReplicationControllers of its earlier revisions too, so its pods are not followed.
			Manages: Nothing,
		},
		"route.openshift.io Route":       {Ready: Tests{each("ingress", entryRule{needed: "Admitted"})}, Manages: Nothing},
		"build.openshift.io Build":       {Ready: Tests{Phase("Complete")}, Failed: Terminal(Phase("Failed", "Error", "Cancelled"))},
		"build.openshift.io BuildConfig": Static(),
		"image.openshift.io ImageStream": Static(),
	}
}

func atLatestCSV(c *Resource) (string, bool) {
	if seen, upgrading := differs("status.currentCSV", "status.installedCSV")(c); upgrading {
		return seen, false
	}
	return Field("status.state", "AtLatestKnown")(c)
}

// subscriptionManages names the ClusterServiceVersion, which owns the operator's Deployments. During an upgrade the
// installed one is being replaced.
func subscriptionManages(c *Resource) Management {
	installed, current := c.Status.Key("installedCSV").Text(), c.Status.Key("currentCSV").Text()
	name := cmp.Or(current, installed)
	if _, awaitsApproval := Has("InstallPlanPending,reason=RequiresApproval")(c); awaitsApproval {
		name = installed
	}
	return Management{Required: []Managed{{
		Kind: kinds.Ref{APIVersion: "operators.coreos.com/v1alpha1", Kind: "ClusterServiceVersion"}, Key: object.Key{Namespace: c.Object.Namespace, Name: name},
	}}}
}
