# Kubeflow's Tensorboard controller, checked against its source at v1.10.0.
- apiVersion: tensorboard.kubeflow.org/v1alpha1
  kind: Tensorboard
  current: says(status.?readyReplicas.orValue(0) > 0, 'its pod is not ready')
