# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds:
    - ApiServerSource.sources.knative.dev
    - ContainerSource.sources.knative.dev
    - IntegrationSource.sources.knative.dev
    - PingSource.sources.knative.dev
    - SinkBinding.sources.knative.dev
  ready: {status: {observedGeneration: 2, conditions: [{type: Ready, status: "True"}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: [{type: Ready, status: Unknown}]}}
    - {status: {conditions: [{type: Ready, status: "False", reason: NotFound}]}}
