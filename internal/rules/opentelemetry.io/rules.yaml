# The OpenTelemetry operator, checked against its API types and controllers at be8944414.
- apiVersion: opentelemetry.io/v1beta1
  kind: OpenTelemetryCollector
  error: condition('Ready=False,reason=ReconcileError')
  paused: spec.managementState == 'unmanaged'
  # Ready only says that the workload was written, and releases before mid-2026 have no conditions. The ready and the existing
  # pods are counted in a text such as 2/3, which is 0/0 in a new workload. A sidecar has no workload.
  current: >-
    has(status.version) && (!reports('Ready') || condition('Ready')) &&
    says(spec.?mode.orValue('') == 'sidecar' || !status.?scale.?statusReplicas.hasValue() ||
      status.scale.statusReplicas.split('/')[0] == status.scale.statusReplicas.split('/')[1] &&
      (status.scale.statusReplicas != '0/0' || spec.?mode.orValue('') == 'daemonset' || spec.?replicas.orValue(1) == 0),
      'not all of its pods are ready')

- apiVersion: opentelemetry.io/v1alpha1
  kind: ClusterObservability
  error: condition('Conflicted')
  current: status.phase == 'Ready'

- apiVersion: opentelemetry.io/v1alpha1
  kind: Instrumentation
  current: "true"
  follow: false
