# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [ProviderConfig.helm.crossplane.io, ClusterProviderConfig.helm.crossplane.io, ProviderConfigUsage.helm.crossplane.io]
  static: true
  alsoReady:
    - {status: {users: 4}}
  broken:
    - {status: {conditions: [{type: Ready, status: "False"}]}}

- kinds: [Bucket.s3.aws.crossplane.io]
  ready: {spec: {forProvider: {}}, status: {conditions: [{type: Ready, status: "True"}, {type: Synced, status: "True", observedGeneration: 2}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: [{type: Synced, status: "True"}]}}
    - {status: {conditions: [{type: Ready, status: "False", reason: Creating}, {type: Synced, status: "True"}]}}
    - {status: {conditions: [{type: Ready, status: "True"}, {type: Synced, status: "True"}, {type: AsyncOperation, status: "False", reason: Ongoing}]}}
  paused:
    - {status: {conditions: [{type: Ready, status: "True"}, {type: Synced, status: "False", reason: ReconcilePaused}]}}
  broken:
    - {status: {conditions: [{type: Ready, status: "True"}, {type: Synced, status: "False", reason: ReconcileError}]}}
    - {status: {conditions: [{type: Ready, status: "True"}, {type: Synced, status: "True"}, {type: LastAsyncOperation, status: "False"}]}}
