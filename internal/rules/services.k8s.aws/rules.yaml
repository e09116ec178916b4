# AWS Controllers for Kubernetes, checked against the conditions of their shared runtime at 95428e7.
- apiVersion: "*.services.k8s.aws/v1alpha1"
  # ACK.Terminal stays until the spec is changed. It has no generation, so it may be of the spec that was just fixed.
  error: condition('ACK.Terminal')
  current: (condition('ACK.ResourceSynced') || condition('Ready')) && !condition('ACK.Recoverable') && !condition('Ready=False')
  follow: false
