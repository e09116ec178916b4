# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds:
    - Broker.eventing.knative.dev
    - Trigger.eventing.knative.dev
    - EventType.eventing.knative.dev
    - EventPolicy.eventing.knative.dev
    - RequestReply.eventing.knative.dev
    - EventTransform.eventing.knative.dev
  ready: {status: {observedGeneration: 2, conditions: [{type: Ready, status: "True"}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: [{type: Ready, status: Unknown}]}}
    - {status: {conditions: [{type: Ready, status: "False", reason: NotFound}]}}
