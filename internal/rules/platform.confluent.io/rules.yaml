# Confluent for Kubernetes, whose source is closed. Checked against its CRD schemas as of August 2026, Confluent's examples at
# 887857b79 and statuses that its users have published. Nothing says which states are final, so none fails a wait.
- apiVersion: platform.confluent.io/v1beta1
  kind: [Kafka, KRaftController, Zookeeper, Connect, SchemaRegistry, KsqlDB, ControlCenter, KafkaRestProxy]
  paused: &blocked >-
    says(metadata.annotations['platform.confluent.io/block-reconcile'] == 'true', 'an annotation blocks its reconciliation')
  current: >-
    status.phase == 'RUNNING' && status.?readyReplicas.orValue(0) >= spec.?replicas.orValue(1) &&
    !condition('platform.confluent.io/rolling') && !condition('platform.confluent.io/cluster-ready=False')

- apiVersion: platform.confluent.io/v1beta1
  kind: [KafkaTopic, Schema, ConfluentRolebinding, ClusterLink]
  paused: *blocked
  current: "!condition('platform.confluent.io/app-ready=False') && status.state in ['CREATED', 'SUCCEEDED']"
  follow: false

# A connector is CREATED whether or not its tasks run. They are counted in a text such as 3/4.
- apiVersion: platform.confluent.io/v1beta1
  kind: Connector
  paused: *blocked
  current: >-
    !condition('platform.confluent.io/app-ready=False') && status.state == 'CREATED' && status.connectorState == 'RUNNING' &&
    says(status.tasksReady.split('/')[0] == status.tasksReady.split('/')[1], 'not all of its tasks are running')
  follow: false

# This only says how to reach a cluster's REST API.
- apiVersion: platform.confluent.io/v1beta1
  kind: KafkaRestClass
  current: "true"
  follow: false
