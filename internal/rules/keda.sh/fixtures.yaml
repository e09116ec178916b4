# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [ScaledObject.keda.sh, ScaledJob.keda.sh]
  ready: {status: {conditions: [{type: Ready, status: "True"}]}}
  progress:
    - {status: {conditions: [{type: Ready, status: "Unknown"}]}}
  broken:
    - {status: {conditions: [{type: Ready, status: "True"}, {type: Fallback, status: "True"}]}}
    - {status: {conditions: [{type: Ready, status: "True"}, {type: Paused, status: "True"}]}}
  alsoReady:
    - {status: {conditions: [{type: Ready, status: "True"}, {type: Active, status: "False"}]}}

- kinds: [TriggerAuthentication.keda.sh, ClusterTriggerAuthentication.keda.sh]
  static: true
