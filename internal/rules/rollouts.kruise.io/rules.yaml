# Kruise Rollouts, checked against its API types and controllers at 9dd6279df.

# Succeeded=False is no failure: it stays after the workload was set back to its stable revision.
- apiVersion: rollouts.kruise.io/v1beta1
  kind: Rollout
  paused: status.phase == 'Disabled' || status.phase == 'Progressing' && spec.strategy.paused
  current: status.phase == 'Healthy'
  follow: false

- apiVersion: rollouts.kruise.io/v1alpha1
  kind: TrafficRouting
  current: status.phase == 'Healthy'
  follow: false
