# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [ClusterPolicy.kyverno.io, Policy.kyverno.io]
  ready: {status: {conditions: [{type: Ready, status: "True", reason: Succeeded, message: Ready}]}}
  alsoReady:
    - {status: {conditions: null, ready: true}}
  progress:
    - {status: {conditions: [{type: Ready, status: "False", reason: Failed, message: Not Ready}]}}
    - {status: {conditions: null, ready: false}}
- kinds: [GlobalContextEntry.kyverno.io]
  ready: {spec: {apiCall: {urlPath: /api/v1/nodes}}, status: {lastRefreshTime: "2026-01-01T00:00:00Z"}}
  alsoReady:
    - {spec: {apiCall: null, kubernetesResource: {version: v1, resource: nodes}}, status: null}
    - {status: {conditions: [{type: Ready, status: "True", reason: Succeeded}]}}
  progress:
    - {status: {lastRefreshTime: null}}
  broken:
    - {status: {conditions: [{type: Ready, status: "False", reason: Failed}]}}
- kinds: [CleanupPolicy.kyverno.io, ClusterCleanupPolicy.kyverno.io, PolicyException.kyverno.io]
  static: true
