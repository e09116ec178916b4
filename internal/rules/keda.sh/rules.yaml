# KEDA, checked against its API types at 8b4f083ca.
- apiVersion: keda.sh/v1alpha1
  kind: [ScaledObject, ScaledJob]
  paused: isPaused()
  # Active is not asked for, since it is False whenever there is no load.
  current: condition('Ready') && !condition('Fallback')
  follow: false

- apiVersion: keda.sh/v1alpha1
  kind: [TriggerAuthentication, ClusterTriggerAuthentication]
  current: "true"
