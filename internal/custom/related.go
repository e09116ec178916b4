package custom

import (
	"cmp"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
)

// addRelated adds to a few built-in rules the Go functions that find their children or pods, where owner references are
// not enough.
func addRelated(rule *Rule) {
	if rule.IsStatic() {
		rule.Manages = Nothing
	}
	switch rule.source.name() {
	case "Service.serving.knative.dev", "Configuration.serving.knative.dev":
		rule.Manages, rule.Deploys = knativeManages, true
	case "InferenceService.serving.kserve.io":
		rule.Manages = inferenceServiceManages
	case "Subscription.operators.coreos.com":
		rule.Manages = subscriptionManages
	case "Cluster.postgresql.cnpg.io":
		rule.Pods = postgresPods
	case "KafkaNodePool.kafka.strimzi.io":
		rule.Pods = nodePoolPods
	}
}

// revisionDeployment selects the Deployment of one Knative revision. The Deployments of earlier revisions may remain,
// and may be broken.
func revisionDeployment(revision string) Management {
	if revision == "" || len(validation.IsValidLabelValue(revision)) > 0 {
		return Management{}
	}
	return Management{DeploymentLabels: map[string]string{"serving.knative.dev/revision": revision}}
}

func knativeManages(c *Resource) Management {
	return revisionDeployment(c.Status.Key("latestCreatedRevisionName").Text())
}

// inferenceServiceManages follows only the newest revision in Knative mode, where an InferenceService also owns the
// Deployments of earlier revisions.
func inferenceServiceManages(c *Resource) Management {
	if revision := c.Status.Get("components.predictor.latestCreatedRevision").Text(); revision != "" {
		return revisionDeployment(revision)
	}
	return Management{ByOwner: true}
}

// subscriptionManages names the ClusterServiceVersion, which owns the operator's Deployments. It prefers currentCSV,
// because installedCSV is being replaced during an upgrade. If the upgrade awaits approval, it uses installedCSV.
func subscriptionManages(c *Resource) Management {
	installed, current := c.Status.Key("installedCSV").Text(), c.Status.Key("currentCSV").Text()
	name := cmp.Or(current, installed)
	if _, awaitsApproval := Has("InstallPlanPending,reason=RequiresApproval")(c); awaitsApproval {
		name = installed
	}
	return Management{Required: []Managed{{
		Kind: kinds.Ref{APIVersion: "operators.coreos.com/v1alpha1", Kind: "ClusterServiceVersion"},
		Key:  object.Key{Namespace: c.Object.Namespace, Name: name},
	}}}
}

// postgresPods requires the pods to have the image in the Cluster's status, because the status shows a new image before
// the pods have it.
func postgresPods(c *Resource) PodCheck {
	return PodCheck{Labels: map[string]string{"cnpg.io/cluster": c.Object.Name}, Container: "postgres", Image: c.Status.Key("image").Text()}
}

// nodePoolPods counts the pods, since a pool's status is written before they are made.
func nodePoolPods(c *Resource) PodCheck {
	selector, err := labels.ConvertSelectorToLabelsMap(c.Status.Key("labelSelector").Text())
	if err != nil {
		return PodCheck{}
	}
	return PodCheck{Labels: selector, Ready: int(c.WantedReplicas())}
}
