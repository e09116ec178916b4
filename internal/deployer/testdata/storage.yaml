# Written from the API that storage.go names, and model-labelled. rules_test.go describes the form.
- kinds: [RabbitmqCluster.rabbitmq.com]
  ready: {status: {observedGeneration: 2, conditions: [{type: AllReplicasReady, status: "True"}, {type: ClusterAvailable, status: "True"}, {type: ReconcileSuccess, status: "True"}, {type: NoWarnings, status: "False"}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: [{type: AllReplicasReady, status: "False"}, {type: ClusterAvailable, status: "True"}, {type: ReconcileSuccess, status: "True"}]}}
  broken:
    - {status: {conditions: [{type: AllReplicasReady, status: "True"}, {type: ClusterAvailable, status: "True"}, {type: ReconcileSuccess, status: "False"}]}}

- kinds: [Queue.rabbitmq.com]
  ready: {status: {observedGeneration: 2, conditions: [{type: Ready, status: "True"}]}}
  progress:
    - {status: {conditions: [{type: Ready, status: "Unknown"}]}}
  broken:
    - {status: {conditions: [{type: Ready, status: "False", reason: Error}]}}
  changed:
    - {metadata: {generation: 3}}

- kinds: [Elasticsearch.elasticsearch.k8s.elastic.co]
  ready: {spec: {version: 9.1.0, nodeSets: [count: 1, count: 2]}, status: {observedGeneration: 2, phase: Ready, health: green, availableNodes: 3, version: 9.1.0}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {phase: ApplyingChanges}}
    - {status: {availableNodes: 2}}
    - {status: {version: 9.0.0}}
  broken:
    - {status: {phase: Invalid}}
    - {status: {health: red}}

- kinds: [Tenant.minio.min.io]
  ready: {status: {currentState: Initialized, healthStatus: green}}
  progress:
    - {status: {currentState: Updating MinIO Version}}
  broken:
    - {status: {healthStatus: red}}

- kinds: [VolumeSnapshot.snapshot.storage.k8s.io, VolumeSnapshotContent.snapshot.storage.k8s.io]
  ready: {status: {readyToUse: true}}
  progress:
    - {status: {readyToUse: false}}
  broken:
    - {status: {readyToUse: false, error: {message: no space}}}
