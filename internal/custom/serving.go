package custom

import "k8s.io/apimachinery/pkg/util/validation"

// Knative Serving, KServe and KEDA, checked against serving.knative.dev/v1, serving.kserve.io/v1beta1 and
// keda.sh/v1alpha1: their API types at 98e5ef90aa, aaac4e294 and 8b4f083ca.
func servingRules() table {
	return table{
		"serving.knative.dev Service Configuration": {
			ready:   tests{has("Ready"), not(differs("status.latestCreatedRevisionName", "status.latestReadyRevisionName"))},
			manages: knativeManages,
		},
		"serving.knative.dev *": {ready: tests{has("Ready")}},
		// In Knative mode an InferenceService owns the Deployments of its earlier revisions too.
		"serving.kserve.io InferenceService": {
			ready:   tests{has("Ready"), when(field("status.modelStatus.transitionStatus"), field("status.modelStatus.transitionStatus", "UpToDate"))},
			manages: inferenceServiceManages,
		},
		"serving.kserve.io ServingRuntime ClusterServingRuntime": static(),
		// Active is False whenever there is no load.
		"keda.sh ScaledObject ScaledJob":                             {ready: tests{has("Ready")}, unless: tests{has("Fallback")}, manages: nothing},
		"keda.sh TriggerAuthentication ClusterTriggerAuthentication": static(),
	}
}

// revisionDeployment picks the Deployment of one Knative revision. Those of earlier revisions may stay, broken or not.
func revisionDeployment(revision string) Management {
	if revision == "" || len(validation.IsValidLabelValue(revision)) > 0 {
		return Management{}
	}
	return Management{DeploymentLabels: map[string]string{"serving.knative.dev/revision": revision}}
}

func knativeManages(c *Resource) Management {
	return revisionDeployment(c.status.Key("latestCreatedRevisionName").Text())
}

func inferenceServiceManages(c *Resource) Management {
	if revision := c.status.Get("components.predictor.latestCreatedRevision").Text(); revision != "" {
		return revisionDeployment(revision)
	}
	return Management{ByOwner: true}
}
