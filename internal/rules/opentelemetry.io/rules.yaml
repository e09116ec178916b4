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

# The status has only a version, which is left out when the spec names an image. The workload that it owns decides.
- apiVersion: opentelemetry.io/v1alpha1
  kind: [TargetAllocator, OpAMPBridge]
  paused: spec.managementState == 'unmanaged'
  current: says(has(status.version) || spec.?image.orValue('') != '', 'the operator has not set it up yet')
  # This gives the operator time to write the workload.
  settle: 2s

- apiVersion: opentelemetry.io/v1alpha1
  kind: ClusterObservability
  error: condition('Conflicted')
  current: status.phase == 'Ready'

- apiVersion: opentelemetry.io/v1alpha1
  kind: Instrumentation
  current: "true"
  follow: false
