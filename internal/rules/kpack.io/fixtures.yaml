# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [Image.kpack.io]
  ready: {status: {observedGeneration: 2, conditions: [{type: Ready, status: "True", reason: UpToDate}, {type: BuilderReady,
    status: "True"}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: [{type: Ready, status: "Unknown", reason: BuildRunning}]}}
    - {status: {conditions: [{type: Ready, status: "False", reason: BuilderNotReady}]}}
  mayClear:
    - {status: {conditions: [{type: Ready, status: "False", reason: BuildFailed,
        message: "Error: Build 'app-build-1' in namespace 'ci' failed"}]}}
- kinds: [Build.kpack.io]
  ready: {status: {observedGeneration: 2, conditions: [{type: Succeeded, status: "True"}]}}
  progress:
    - {status: {conditions: [{type: Succeeded, status: "Unknown"}]}}
  failed:
    - {status: {conditions: [{type: Succeeded, status: "False", message: "Container detect terminated with error"}]}}
- kinds: [Builder.kpack.io, ClusterBuilder.kpack.io]
  ready: {status: {observedGeneration: 2, conditions: [{type: Ready, status: "True"}, {type: UpToDate, status: "True"}]}}
  alsoReady:
    - {status: {conditions: [{type: Ready, status: "True"}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: [{type: Ready, status: "False", reason: NoLatestImage}]}}
  broken:
    - {status: {conditions: [{type: Ready, status: "True"}, {type: UpToDate, status: "False", reason: ReconcileFailed,
        message: "stack is not ready"}]}}
- kinds: [ClusterStack.kpack.io, ClusterStore.kpack.io, ClusterLifecycle.kpack.io, Buildpack.kpack.io,
    ClusterBuildpack.kpack.io, SourceResolver.kpack.io]
  ready: {status: {observedGeneration: 2, conditions: [{type: Ready, status: "True"}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: [{type: Ready, status: "False", message: "manifest unknown"}]}}
