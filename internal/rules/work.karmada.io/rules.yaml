# Karmada, checked against its API types and controllers at f8fdd02df.
# Earlier releases report no health, or Unknown, for a kind that they cannot judge, so only workloads have to be Healthy.

# The scheduler records a generation only when it succeeds. It skips the binding of a dependency, which has no placement.
# A workload of no replicas is sent to no cluster, and so is never FullyApplied.
- apiVersion: work.karmada.io/v1alpha2
  kind: [ResourceBinding, ClusterResourceBinding]
  stale: >-
    says(has(spec.placement) && condition('Scheduled') && status.schedulerObservedGeneration != metadata.generation,
    'the scheduler has not seen its new spec')
  paused: spec.suspension.dispatching || spec.suspension.scheduling
  current: >-
    (condition('Scheduled') || !reports('Scheduled') && !has(spec.placement)) &&
    (condition('FullyApplied') || says(condition('Scheduled') && !has(spec.clusters) && !has(spec.requiredBy) &&
    spec.?replicas.orValue(0) == 0, 'it is not applied in all of its clusters')) &&
    says(status.?aggregatedStatus.orValue([]).all(c, !c.?applied.orValue(false) || c.?health.orValue('') == 'Healthy' ||
    c.?health.orValue('') != 'Unhealthy' && !(spec.resource.kind in ['Deployment', 'StatefulSet', 'DaemonSet'])),
    'it is not healthy in all of its clusters')
  message: >-
    status.aggregatedStatus.filter(c, c.?health.orValue('') != 'Healthy')
    .map(c, c.clusterName + ': ' + c.?appliedMessage.orValue(c.?health.orValue('Unknown'))).join('; ')
  follow: false

- apiVersion: work.karmada.io/v1alpha1
  kind: Work
  paused: spec.suspendDispatching
  current: >-
    condition('Applied') &&
    says(status.?manifestStatuses.orValue([]).all(m, m.?health.orValue('') != 'Unhealthy') &&
    spec.?workload.?manifests.orValue([]).all(w, !(w.kind in ['Deployment', 'StatefulSet', 'DaemonSet']) ||
    status.?manifestStatuses.orValue([]).exists(m,
    m.identifier.?kind.orValue('') == w.kind && m.identifier.name == w.metadata.name && m.?health.orValue('') == 'Healthy')),
    'not all of its resources are healthy in the member cluster')
  follow: false
