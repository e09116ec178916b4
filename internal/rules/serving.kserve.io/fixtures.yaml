# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [InferenceService.serving.kserve.io]
  ready: {status: {observedGeneration: 2, conditions: [{type: Ready, status: "True"}]}}
  progress:
    - {status: {modelStatus: {transitionStatus: InProgress}}}
  broken:
    - {status: {modelStatus: {transitionStatus: BlockedByFailedLoad}}}
    - {status: {conditions: [{type: Ready, status: "True"}, {type: Stopped, status: "True"}]}}
  changed:
    - {metadata: {generation: 3}}

- kinds: [ServingRuntime.serving.kserve.io, ClusterServingRuntime.serving.kserve.io]
  static: true
