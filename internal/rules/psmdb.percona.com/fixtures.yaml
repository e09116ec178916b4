# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [PerconaServerMongoDB.psmdb.percona.com]
  ready: {status: {state: ready, observedGeneration: 2}}
  alsoReady:
    - {status: {conditions: [{type: paused, status: "True"}, {type: ready, status: "True"}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {state: initializing, conditions: [{type: ready, status: "True"}, {type: initializing, status: "True"}]}}
    - {status: {conditions: [{type: pendingSmartUpdate, status: "True",
        message: Smart update is pending but has not yet started}]}}
  paused:
    - {spec: {pause: true}, status: {state: paused}}
  broken:
    - {status: {state: error, message: "Error: dial: server selection timeout"}}
- kinds: [PerconaServerMongoDBBackup.psmdb.percona.com, PerconaServerMongoDBRestore.psmdb.percona.com]
  ready: {status: {state: ready}}
  progress:
    - {status: {state: requested}}
  failed:
    - {status: {state: error, error: unable to get storage}}
