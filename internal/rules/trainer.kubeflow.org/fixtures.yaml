# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [TrainJob.trainer.kubeflow.org]
  ready: {status: {conditions: [{type: Complete, status: "True"}]}}
  progress: [{status: {conditions: [{type: Suspended, status: "False", reason: Resumed}]}}]
  paused: [{spec: {suspend: true}, status: {conditions: [{type: Suspended, status: "True"}]}}]
  failed: [{status: {conditions: [{type: Failed, status: "True", reason: DeadlineExceeded}]}}]
- kinds: [TrainingRuntime.trainer.kubeflow.org, ClusterTrainingRuntime.trainer.kubeflow.org]
  static: true
