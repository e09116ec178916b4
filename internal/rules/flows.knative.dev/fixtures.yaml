# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [Sequence.flows.knative.dev, Parallel.flows.knative.dev]
  ready: {status: {observedGeneration: 2, conditions: [{type: Ready, status: "True"}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: [{type: Ready, status: Unknown}]}}
    - {status: {conditions: [{type: Ready, status: "False", reason: NotFound}]}}
