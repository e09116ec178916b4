# Written from the API that serving.go names, and model-labelled. rules_test.go describes the form.
- kinds: [Service.serving.knative.dev, Configuration.serving.knative.dev]
  ready: {status: {observedGeneration: 2, conditions: [{type: Ready, status: "True"}]}}
  progress:
    - {status: {conditions: [{type: Ready, status: "Unknown"}]}}
    - {status: {latestCreatedRevisionName: b, latestReadyRevisionName: a}}
  broken:
    - {status: {conditions: [{type: Ready, status: "False", reason: Error}]}}
  changed:
    - {metadata: {generation: 3}}

- kinds: [Route.serving.knative.dev, Revision.serving.knative.dev]
  ready: {status: {observedGeneration: 2, conditions: [{type: Ready, status: "True"}]}}
  progress:
    - {status: {conditions: [{type: Ready, status: "Unknown"}]}}
  broken:
    - {status: {conditions: [{type: Ready, status: "False", reason: Error}]}}
  changed:
    - {metadata: {generation: 3}}

- kinds: [InferenceService.serving.kserve.io]
  ready: {status: {observedGeneration: 2, conditions: [{type: Ready, status: "True"}]}}
  progress:
    - {status: {modelStatus: {transitionStatus: InProgress}}}
  broken:
    - {status: {modelStatus: {transitionStatus: BlockedByFailedLoad}}}
    - {status: {conditions: [{type: Ready, status: "True"}, {type: Stopped, status: "True"}]}}
  changed:
    - {metadata: {generation: 3}}

- kinds: [ScaledObject.keda.sh, ScaledJob.keda.sh]
  ready: {status: {conditions: [{type: Ready, status: "True"}]}}
  progress:
    - {status: {conditions: [{type: Ready, status: "Unknown"}]}}
  broken:
    - {status: {conditions: [{type: Ready, status: "True"}, {type: Fallback, status: "True"}]}}
    - {status: {conditions: [{type: Ready, status: "True"}, {type: Paused, status: "True"}]}}
  alsoReady:
    - {status: {conditions: [{type: Ready, status: "True"}, {type: Active, status: "False"}]}}

- kinds: [ServingRuntime.serving.kserve.io, ClusterServingRuntime.serving.kserve.io, TriggerAuthentication.keda.sh, ClusterTriggerAuthentication.keda.sh]
  static: true
