# Cluster API's control plane, checked against its API types at ae7ff047db.
- apiVersion: controlplane.cluster.x-k8s.io/v1beta2
  kind: KubeadmControlPlane
  inProgress: spec.version != status.version
  paused: isPaused()
  current: >-
    (condition('Ready') || condition('Available')) && !machinesAreChanging() &&
    status.?readyReplicas.orValue(0) == spec.?replicas.orValue(1) &&
    status.?replicas.orValue(0) == spec.?replicas.orValue(1) &&
    (has(status.upToDateReplicas) ? status.upToDateReplicas == spec.?replicas.orValue(1)
      : status.?updatedReplicas.orValue(0) == spec.?replicas.orValue(1))
  follow: false
