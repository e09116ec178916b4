# The Karmada operator, checked against its API types and controller at f8fdd02df.

# The reason Failed is retried, and is also given when a component is slow to start.
- apiVersion: operator.karmada.io/v1alpha1
  kind: Karmada
  error: condition('Ready=False,reason=ValidationError')
  paused: isPaused()
  current: condition('Ready')
