package custom

import (
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubewait/kubewait/internal/object"
)

// Strimzi, checked against kafka.strimzi.io/v1: its API model and the Kafka reconciler at 8541da1e33.
func strimziRules() Rules {
	return Rules{
		// A pool has no Ready condition, and its status is written before its pods are made. So its pods are counted.
		"kafka.strimzi.io KafkaNodePool": {
			Ready: Tests{Field("status.observedGeneration"), Replicas("replicas"), sameRoles}, Unless: Tests{Has("NotReady")}, Pods: nodePoolPods,
		},
		"kafka.strimzi.io KafkaTopic KafkaUser KafkaConnector": {Manages: Nothing},
		"kafka.strimzi.io *": {},
	}
}

func sameRoles(c *Resource) (string, bool) {
	sorted := func(list object.Value) (roles []string) {
		for _, role := range list.List() {
			roles = append(roles, role.Text())
		}
		slices.Sort(roles)
		return roles
	}
	if have := sorted(c.Status.Key("roles")); have != nil && !slices.Equal(have, sorted(c.Root.Get("spec.roles"))) {
		return "it does not have the roles of its spec yet", false
	}
	return "", true
}

func nodePoolPods(c *Resource) PodCheck {
	selector, err := labels.ConvertSelectorToLabelsMap(c.Status.Key("labelSelector").Text())
	if err != nil {
		return PodCheck{}
	}
	return PodCheck{Labels: selector, Ready: int(c.WantedReplicas())}
}
