# Crossplane's definitions, checked against its API types at 2d040d2da.
- apiVersion: apiextensions.crossplane.io/v1
  kind: CompositeResourceDefinition
  paused: isPaused()
  current: condition('Established') && (!has(spec.claimNames) || condition('Offered'))

- apiVersion: apiextensions.crossplane.io/v1
  kind: [Composition, CompositionRevision, EnvironmentConfig]
  current: "true"
