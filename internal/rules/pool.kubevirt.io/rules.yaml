# KubeVirt, checked against its API types and controller at d923fdb81.

# Its status does not say how many machines are of the new template.
- apiVersion: pool.kubevirt.io/v1beta1
  kind: VirtualMachinePool
  paused: isPaused()
  current: >-
    !condition('ReplicaFailure') && status.?replicas.orValue(0) == spec.?replicas.orValue(1) &&
    status.?readyReplicas.orValue(0) == spec.?replicas.orValue(1)
  follow: false
