# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [Tensorboard.tensorboard.kubeflow.org]
  ready: {status: {readyReplicas: 1}}
  progress: [{status: {readyReplicas: 0}}]
