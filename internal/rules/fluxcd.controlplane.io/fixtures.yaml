# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [ResourceSetInputProvider.fluxcd.controlplane.io]
  ready: {status: {conditions: [{type: Ready, status: "True", reason: ReconciliationSucceeded, observedGeneration: 2}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: [{type: Ready, status: "Unknown", reason: Progressing, observedGeneration: 2}, {type: Reconciling,
        status: "True", observedGeneration: 2}]}}
  broken:
    - {status: {conditions: [{type: Ready, status: "False", reason: ReconciliationFailed, message: "failed to call provider",
        observedGeneration: 2}]}}
  paused:
    - {metadata: {annotations: {fluxcd.controlplane.io/reconcile: "disabled"}}}
  failed:
    - {status: {conditions: [{type: Ready, status: "False", reason: InvalidSchedule, observedGeneration: 2}, {type: Stalled,
        status: "True", reason: InvalidSchedule, observedGeneration: 2}]}}
- kinds: [FluxReport.fluxcd.controlplane.io]
  static: true
