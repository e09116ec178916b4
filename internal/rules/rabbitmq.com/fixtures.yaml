# Written by a model from the source that rules.yaml names, and model-labelled.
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
