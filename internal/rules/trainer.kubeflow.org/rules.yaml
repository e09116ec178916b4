# Kubeflow Trainer, checked against its API types and controller at 8c0f5059b.
- apiVersion: trainer.kubeflow.org/v1alpha1
  kind: TrainJob
  failed: condition('Failed')
  paused: isPaused() && !condition('Complete')
  current: condition('Complete')
  follow: false

- apiVersion: trainer.kubeflow.org/v1alpha1
  kind: [TrainingRuntime, ClusterTrainingRuntime]
  current: "true"
