# Written by a model from the source that rules.yaml names, and model-labelled.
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
