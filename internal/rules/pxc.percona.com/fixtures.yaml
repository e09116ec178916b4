# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [PerconaXtraDBCluster.pxc.percona.com]
  ready: {status: {state: ready, observedGeneration: 2, size: 5, ready: 5}}
  alsoReady:
    - {status: {conditions: [{type: paused, status: "True"}, {type: error, status: "True"}, {type: ready, status: "True"}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {state: initializing, ready: 2, conditions: [{type: ready, status: "True"}, {type: initializing, status: "True"}]}}
  paused:
    - {spec: {pause: true}, status: {state: paused}}
  broken:
    - {status: {state: error, message: ["Error: reconcile users: connection refused"]}}
- kinds: [PerconaXtraDBClusterBackup.pxc.percona.com]
  ready: {status: {state: Succeeded}}
  progress:
    - {status: {state: Running}}
    - {status: {state: Suspended}}
  failed:
    - {status: {state: Failed, error: storage s3 doesn't exist}}
- kinds: [PerconaXtraDBClusterRestore.pxc.percona.com]
  ready: {status: {state: Succeeded}}
  progress:
    - {status: {state: Stopping Cluster}}
  failed:
    - {status: {state: Failed, comments: backup not found}}
