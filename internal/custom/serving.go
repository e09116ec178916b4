package custom

import "k8s.io/apimachinery/pkg/util/validation"

// Knative Serving, KServe and KEDA, checked against serving.knative.dev/v1, serving.kserve.io/v1beta1 and
// keda.sh/v1alpha1: their API types at 98e5ef90aa, aaac4e294 and 8b4f083ca.
func servingRules() Rules {
	return Rules{
		"serving.knative.dev Service Configuration": {
			Ready:   Tests{Has("Ready"), Not(differs("status.latestCreatedRevisionName", "status.latestReadyRevisionName"))},
			Manages: knativeManages,
		},
		"serving.knative.dev *": {Ready: Tests{Has("Ready")}},
		// In Knative mode an InferenceService owns the Deployments of its earlier revisions too.
		"serving.kserve.io InferenceService": {
			Ready:   Tests{Has("Ready"), When(Field("status.modelStatus.transitionStatus"), Field("status.modelStatus.transitionStatus", "UpToDate"))},
			Manages: inferenceServiceManages,
		},
		"serving.kserve.io ServingRuntime ClusterServingRuntime": Static(),
		// Active is False whenever there is no load.
		"keda.sh ScaledObject ScaledJob":                             {Ready: Tests{Has("Ready")}, Unless: Tests{Has("Fallback")}, Manages: Nothing},
		"keda.sh TriggerAuthentication ClusterTriggerAuthentication": Static(),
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
	return revisionDeployment(c.Status.Key("latestCreatedRevisionName").Text())
}

func inferenceServiceManages(c *Resource) Management {
	if revision := c.Status.Get("components.predictor.latestCreatedRevision").Text(); revision != "" {
		return revisionDeployment(revision)
	}
	return Management{ByOwner: true}
}
