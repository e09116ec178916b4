package custom

import "fmt"

// Data stores and volumes, checked against the API types of rabbitmq.com/v1beta1 (06cda8e8),
// elasticsearch.k8s.elastic.co/v1 (7b93383d8), minio.min.io/v2 (0ee2c254) and snapshot.storage.k8s.io/v1 (afb2f0d85).
func storageRules() table {
	return table{
		"rabbitmq.com RabbitmqCluster": {ready: tests{has("AllReplicasReady"), has("ClusterAvailable"), has("ReconcileSuccess")}},
		"rabbitmq.com *":               {manages: nothing},
		"elasticsearch.k8s.elastic.co Elasticsearch": {
			ready:  tests{phase("Ready"), field("status.health", "green"), allNodesAvailable},
			unless: tests{differs("spec.version", "status.version")},
		},
		"minio.min.io Tenant": {ready: tests{field("status.currentState", "Initialized"), when(field("status.healthStatus"), field("status.healthStatus", "green"))}},
		// The snapshot controller retries after an error, and clears it when it succeeds.
		"snapshot.storage.k8s.io VolumeSnapshot VolumeSnapshotContent": {
			ready: tests{field("status.readyToUse", "true")}, unless: tests{field("status.error.message")}, manages: nothing,
		},
	}
}

func allNodesAvailable(c *Resource) (string, bool) {
	available, _ := c.status.Key("availableNodes").Int()
	var wanted int64
	for _, set := range c.root.Get("spec.nodeSets").List() {
		n, _ := set.Key("count").Int()
		wanted += n
	}
	return fmt.Sprintf("status.availableNodes is %d of %d", available, wanted), available >= wanted
}
