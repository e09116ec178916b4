# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [CompositeResourceDefinition.apiextensions.crossplane.io]
  ready: {status: {conditions: [{type: Established, status: "True"}]}}
  progress:
    - {status: {conditions: [{type: Established, status: "Unknown"}]}}
  broken:
    - {status: {conditions: [{type: Established, status: "False", reason: Error}]}}
  changed:
    - {spec: {claimNames: {kind: Claim}}}

- kinds: [Composition.apiextensions.crossplane.io, CompositionRevision.apiextensions.crossplane.io, EnvironmentConfig.apiextensions.crossplane.io]
  static: true
