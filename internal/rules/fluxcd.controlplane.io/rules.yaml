# The Flux Operator, checked against its API types and controllers at 17c6aeadd.
- apiVersion: fluxcd.controlplane.io/v1
  kind: ResourceSetInputProvider
  failed: condition('Stalled')
  paused: >-
    says(metadata.annotations['fluxcd.controlplane.io/reconcile'].lowerAscii() == 'disabled',
      'an annotation disables its reconciliation')
  current: condition('Ready')
  follow: false

# The operator writes the report into the spec, so there is nothing to wait for.
- apiVersion: fluxcd.controlplane.io/v1
  kind: FluxReport
  ignoreGeneration: true
  current: "true"
