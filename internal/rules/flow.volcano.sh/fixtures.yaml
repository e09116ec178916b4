# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [JobFlow.flow.volcano.sh]
  ready: {status: {state: {phase: Succeed}}}
  progress: [{status: {state: {phase: Running}}}]
  failed: [{status: {state: {phase: Failed}}}]
- kinds: [JobTemplate.flow.volcano.sh]
  static: true
