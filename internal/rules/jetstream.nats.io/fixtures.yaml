# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [Stream.jetstream.nats.io, Consumer.jetstream.nats.io, KeyValue.jetstream.nats.io, ObjectStore.jetstream.nats.io]
  ready: {status: {observedGeneration: 2, conditions: [{type: Ready, status: "True", reason: Ready}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {observedGeneration: 0, conditions: [{type: Ready, status: Unknown, reason: Reconciling}]}}
  broken:
    - {status: {conditions: [{type: Ready, status: "False", reason: Errored, message: no servers available}]}}
    - {status: {observedGeneration: 1, conditions: [{type: Ready, status: "False", reason: Errored, message: subjects overlap}]}}
- kinds: [Account.jetstream.nats.io]
  needsNoStatus: true
  ready: {status: {observedGeneration: 2, conditions: [{type: Ready, status: "True", reason: Ready}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: [{type: Ready, status: Unknown, reason: Reconciling}]}}
