# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [MySQLCluster.moco.cybozu.com]
  ready:
    status:
      reconcileInfo: {generation: 2}
      conditions:
        - {type: Healthy, status: "True"}
        - {type: StatefulSetReady, status: "True", observedGeneration: 2}
        - {type: ReconcileSuccess, status: "True", observedGeneration: 2}
  alsoReady:
    - {status: {conditions: [{type: Healthy, status: "True"}]}}
  changed:
    - {status: {reconcileInfo: {generation: 1}}}
  progress:
    - {status: {conditions: [{type: Healthy, status: "False", reason: Incomplete, message: the current state is Incomplete}]}}
    - {status: {conditions: [{type: Healthy, status: "True"}, {type: StatefulSetReady, status: "False"}]}}
  paused:
    - {spec: {offline: true}}
    - {status: {conditions: [{type: Healthy, status: "True"}, {type: ReconciliationActive, status: "False"}]}}
    - {status: {conditions: [{type: ClusteringActive, status: "False"}]}}
  broken:
    - {status: {conditions: [{type: Healthy, status: "True"}, {type: ReconcileSuccess, status: "False",
        reason: ReconcileFailed}]}}
- kinds: [BackupPolicy.moco.cybozu.com]
  static: true
