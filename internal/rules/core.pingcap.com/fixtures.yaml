# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [PDGroup.core.pingcap.com, TiKVGroup.core.pingcap.com, TiDBGroup.core.pingcap.com]
  ready: {status: {observedGeneration: 2, conditions: [{type: Ready, status: "True"}, {type: Synced, status: "True"}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: [{type: Ready, status: "False", reason: NotAllInstancesReady}, {type: Synced, status: "True"}]}}
    - {status: {conditions: [{type: Ready, status: "True"}, {type: Synced, status: "False", reason: NotAllInstancesUpToDate}]}}
  paused:
    - {status: {conditions: [{type: Suspended, status: "True", reason: Suspended}]}}
- kinds: [Cluster.core.pingcap.com]
  ready:
    status: {observedGeneration: 2, id: "71", components: [{kind: PD}, {kind: TiDB}],
        conditions: [{type: Available, status: "True"}]}
  alsoReady:
    - {status: {components: [{kind: PD}, {kind: TiKV}], conditions: [{type: Available, status: "False"}]}}
  progress:
    - {status: {conditions: [{type: Available, status: "False", message: Cluster is not available}]}}
    - {status: {id: "", components: [{kind: PD}], conditions: [{type: Available, status: "False"}]}}
  paused:
    - {spec: {paused: true}}
