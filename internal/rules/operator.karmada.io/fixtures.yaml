# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [Karmada.operator.karmada.io]
  ready: {status: {conditions: [{type: Ready, status: "True", reason: Completed}]}}
  progress: [{status: {conditions: [{type: Ready, status: "False", reason: Progressing}]}}]
  paused: [{spec: {suspend: true}}]
  broken: [{status: {conditions: [{type: Ready, status: "False", reason: Failed, message: context deadline exceeded}]}}]
  mayClear: [{status: {conditions: [{type: Ready, status: "False", reason: ValidationError, message: invalid CRDs URL}]}}]
