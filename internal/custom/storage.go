package custom

import "fmt"

// Data stores and volumes, checked against the API types of rabbitmq.com/v1beta1 (06cda8e8),
// elasticsearch.k8s.elastic.co/v1 (7b93383d8), minio.min.io/v2 (0ee2c254) and snapshot.storage.k8s.io/v1 (afb2f0d85).
func storageRules() Rules {
	return Rules{
		"rabbitmq.com RabbitmqCluster": {Ready: Tests{Has("AllReplicasReady"), Has("ClusterAvailable"), Has("ReconcileSuccess")}},
		"rabbitmq.com *":               {Manages: Nothing},
		"elasticsearch.k8s.elastic.co Elasticsearch": {
			Ready:  Tests{Phase("Ready"), Field("status.health", "green"), allNodesAvailable},
			Unless: Tests{differs("spec.version", "status.version")},
		},
		"minio.min.io Tenant": {Ready: Tests{Field("status.currentState", "Initialized"), When(Field("status.healthStatus"), Field("status.healthStatus", "green"))}},
		// The snapshot controller retries after an error, and clears it when it succeeds.
		"snapshot.storage.k8s.io VolumeSnapshot VolumeSnapshotContent": {
			Ready: Tests{Field("status.readyToUse", "true")}, Unless: Tests{Field("status.error.message")}, Manages: Nothing,
		},
	}
}

func allNodesAvailable(c *Resource) (string, bool) {
	available, _ := c.Status.Key("availableNodes").Int()
	var wanted int64
	for _, set := range c.Root.Get("spec.nodeSets").List() {
		n, _ := set.Key("count").Int()
		wanted += n
	}
	return fmt.Sprintf("%d of %d nodes are available", available, wanted), available >= wanted
}
