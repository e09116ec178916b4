# Strimzi, checked against its API model and the Kafka reconciler at 8541da1e33.
- apiVersion: kafka.strimzi.io/v1
  kind: KafkaNodePool
  # A pool has no Ready condition, and its status is written before its pods are made. So its pods are counted too.
  current: >-
    has(status.observedGeneration) && status.?replicas.orValue(0) == spec.?replicas.orValue(1) && !condition('NotReady') &&
    says(!has(status.roles) || sets.equivalent(status.roles, spec.roles), 'it does not have the roles of its spec yet')

- apiVersion: kafka.strimzi.io/v1
  kind: [KafkaTopic, KafkaUser, KafkaConnector]
  inProgress: condition('NotReady')
  paused: condition('ReconciliationPaused')
  current: condition('Ready')
  follow: false

- apiVersion: kafka.strimzi.io/v1
  inProgress: condition('NotReady')
  paused: condition('ReconciliationPaused')
  current: condition('Ready')
