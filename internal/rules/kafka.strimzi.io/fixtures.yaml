# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [Kafka.kafka.strimzi.io, KafkaConnect.kafka.strimzi.io, KafkaTopic.kafka.strimzi.io, KafkaUser.kafka.strimzi.io, KafkaConnector.kafka.strimzi.io]
  ready: {status: {observedGeneration: 2, conditions: [{type: Ready, status: "True"}]}}
  progress:
    - {status: {conditions: [{type: NotReady, status: "True", reason: Creating}]}}
    - {status: {conditions: [{type: ReconciliationPaused, status: "True"}]}}
  broken:
    - {status: {conditions: [{type: NotReady, status: "True", reason: TimeoutException}]}}
  changed:
    - {metadata: {generation: 3}}
  alsoReady:
    - {status: {conditions: [{type: Warning, status: "True"}, {type: Ready, status: "True"}]}}

- kinds: [KafkaNodePool.kafka.strimzi.io]
  ready: {spec: {replicas: 3, roles: [controller, broker]}, status: {observedGeneration: 2, replicas: 3, roles: [broker, controller]}}
  changed:
    - {metadata: {generation: 3}}
    - {spec: {replicas: 4}}
    - {spec: {roles: [broker]}}
  progress:
    - {status: {observedGeneration: null}}
  broken:
    - {status: {conditions: [{type: NotReady, status: "True"}]}}
