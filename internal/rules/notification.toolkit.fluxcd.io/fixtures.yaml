# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [Receiver.notification.toolkit.fluxcd.io]
  ready: {status: {observedGeneration: 2, conditions: [{type: Ready, status: "True"}]}}
  progress:
    - {status: {conditions: [{type: Ready, status: "Unknown", reason: Progressing}]}}
    - {status: {conditions: [{type: Ready, status: "True"}, {type: Reconciling, status: "True"}]}}
    - {spec: {suspend: true}}
  broken:
    - {status: {conditions: [{type: Ready, status: "False", reason: Error}]}}
  changed:
    - {metadata: {generation: 3}}
    - {metadata: {annotations: {reconcile.fluxcd.io/requestedAt: b}}, status: {lastHandledReconcileAt: a}}
    - {metadata: {generation: 3}, status: {conditions: [{type: Stalled, status: "True"}, {type: Ready, status: "False"}]}}
    - {metadata: {generation: 3}, status: {conditions: [{type: Ready, status: "True", observedGeneration: 3}]}}
  alsoReady:
    - {metadata: {annotations: {reconcile.fluxcd.io/requestedAt: a}}, status: {lastHandledReconcileAt: a}}
  failed:
    - {status: {conditions: [{type: Stalled, status: "True"}, {type: Ready, status: "False"}]}}

- kinds: [Alert.notification.toolkit.fluxcd.io, Provider.notification.toolkit.fluxcd.io]
  static: true
  broken:
    - {status: {conditions: [{type: Ready, status: "False"}]}}

- kinds: [Receiver.notification.toolkit.fluxcd.io]
  ready: {status: {observedGeneration: 2, conditions: [{type: Ready, status: "True"}]}}
  progress:
    - {status: {conditions: [{type: Ready, status: "Unknown", reason: Progressing}]}}
  changed:
    - {metadata: {generation: 3}, status: {conditions: [{type: Stalled, status: "True", observedGeneration: 3}, {type: Ready, status: "False", observedGeneration: 3}]}}
