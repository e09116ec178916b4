# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [CrdbCluster.crdb.cockroachlabs.com]
  ready:
    spec: {nodes: 3, image: {name: "cockroachdb/cockroach:v24.1.0"}}
    status:
      clusterStatus: Finished
      crdbcontainerimage: cockroachdb/cockroach:v24.1.0
      conditions: [{type: Initialized, status: "True"}, {type: CrdbVersionChecked, status: "True"}]
  alsoReady:
    - {status: {clusterStatus: Starting}}
    - spec: {nodes: null, image: null, regions: [{code: east, nodes: 3}, {code: west, nodes: 5}]}
      status: {conditions: null, observedGeneration: 2, reconciled: true, region: east, readyNodes: 3}
  changed:
    - {spec: {image: {name: "cockroachdb/cockroach:v24.2.0"}}}
  progress:
    - status:
        clusterStatus: Failed
        conditions: [{type: Initialized, status: "False"}, {type: CrdbVersionChecked, status: "True"}]
        operatorActions: [{type: Initialize, status: Failed, message: pod is not running}]
    - {status: {conditions: [{type: Initialized, status: "True"}, {type: CrdbVersionChecked, status: "False"}]}}
    - {spec: {regions: [{code: east, nodes: 3}]}, status: {conditions: null, region: east, readyNodes: 3}}
    - {spec: {regions: [{code: east, nodes: 3}]}, status: {conditions: null, reconciled: true, region: east, readyNodes: 2}}
  broken:
    - {status: {clusterStatus: Failed, operatorActions: [{type: PartitionedUpdate, status: Failed,
        message: upgrade not allowed}]}}
