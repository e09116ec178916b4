# KServe, checked against its API types at aaac4e294.
- apiVersion: serving.kserve.io/v1beta1
  kind: InferenceService
  paused: isPaused()
  current: condition('Ready') && status.?modelStatus.?transitionStatus.orValue('') in ['', 'UpToDate']

- apiVersion: serving.kserve.io/v1alpha1
  kind: [ServingRuntime, ClusterServingRuntime]
  current: "true"
