# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [Cluster.cluster.karmada.io]
  ready: {status: {conditions: [{type: Ready, status: "True"}]}}
  alsoReady: [{status: {conditions: [{type: Ready, status: "True"}, {type: CompleteAPIEnablements, status: "False"}]}}]
  progress: [{status: {conditions: [{type: Ready, status: "False"}]}}]
