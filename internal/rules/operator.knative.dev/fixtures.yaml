# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [KnativeServing.operator.knative.dev, KnativeEventing.operator.knative.dev]
  ready: {status: {observedGeneration: 2, conditions: [{type: Ready, status: "True"}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: [{type: Ready, status: Unknown}]}}
    - {status: {conditions: [{type: Ready, status: "False", reason: NotReady, message: Waiting on deployments}]}}
  mayClear:
    - status:
        conditions:
          - {type: Ready, status: "False", reason: Error}
          - {type: VersionMigrationEligible, status: "False", reason: Error, message: Version migration is not eligible}
