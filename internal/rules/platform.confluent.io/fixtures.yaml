# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [Kafka.platform.confluent.io, KRaftController.platform.confluent.io, Zookeeper.platform.confluent.io,
    Connect.platform.confluent.io, SchemaRegistry.platform.confluent.io, KsqlDB.platform.confluent.io,
    ControlCenter.platform.confluent.io, KafkaRestProxy.platform.confluent.io]
  ready: {spec: {replicas: 3}, status: {phase: RUNNING, replicas: 3, readyReplicas: 3, observedGeneration: 2,
    conditions: [{type: platform.confluent.io/cluster-ready, status: "True", reason: ClusterIsReady},
    {type: platform.confluent.io/garbage-collecting, status: "False"}]}}
  alsoReady:
    - {status: {conditions: null, observedGeneration: null}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {phase: PROVISIONING, readyReplicas: null}}
    - {status: {readyReplicas: 2}}
    - {status: {conditions: [{type: platform.confluent.io/rolling, status: "True"}]}}
    - {status: {conditions: [{type: platform.confluent.io/cluster-ready, status: "False"}]}}
  paused:
    - {metadata: {annotations: {platform.confluent.io/block-reconcile: "true"}}}
- kinds: [KafkaTopic.platform.confluent.io, Schema.platform.confluent.io, ConfluentRolebinding.platform.confluent.io,
    ClusterLink.platform.confluent.io]
  ready: {status: {state: CREATED, appState: Created, observedGeneration: 2,
    conditions: [{type: platform.confluent.io/app-ready, status: "True", reason: Created}]}}
  alsoReady:
    - {status: {state: SUCCEEDED}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {state: null, appState: Unknown, conditions: null}}
  broken:
    - {status: {state: ERROR, appState: Failed, conditions: [{type: platform.confluent.io/app-ready, status: "False",
        message: "connection refused"}]}}
- kinds: [Connector.platform.confluent.io]
  ready: {status: {state: CREATED, connectorState: RUNNING, tasksReady: 4/4,
    conditions: [{type: platform.confluent.io/app-ready, status: "True", reason: Created}]}}
  progress:
    - {status: {connectorState: null, tasksReady: 0/4}}
    - {status: {tasksReady: 3/4}}
  broken:
    - {status: {connectorState: FAILED}}
- kinds: [KafkaRestClass.platform.confluent.io]
  static: true
