# Cluster API, checked against its API types at ae7ff047db. v1beta2 has Available where v1beta1 has Ready, and has no
# final failures.
- apiVersion: cluster.x-k8s.io/v1beta2
  kind: Cluster
  failed: status.failureReason != ''
  paused: isPaused()
  current: status.phase == 'Provisioned' && (condition('Ready') || condition('Available')) && !machinesAreChanging()
  follow: false

- apiVersion: cluster.x-k8s.io/v1beta2
  kind: Machine
  failed: status.failureReason != ''
  paused: isPaused()
  current: status.phase == 'Running' && condition('Ready') && !condition('Updating')
  follow: false

- apiVersion: cluster.x-k8s.io/v1beta2
  kind: MachineDeployment
  paused: isPaused()
  current: >-
    status.phase == 'Running' && !machinesAreChanging() &&
    status.?readyReplicas.orValue(0) == spec.?replicas.orValue(1) &&
    status.?replicas.orValue(0) == spec.?replicas.orValue(1) &&
    (has(status.upToDateReplicas) ? status.upToDateReplicas == spec.?replicas.orValue(1)
      : status.?updatedReplicas.orValue(0) == spec.?replicas.orValue(1))
  follow: false

- apiVersion: cluster.x-k8s.io/v1beta2
  kind: MachinePool
  paused: isPaused()
  current: >-
    status.phase == 'Running' && !machinesAreChanging() && !condition('Ready=False') && !condition('Available=False') &&
    (!has(status.readyReplicas) || status.readyReplicas >= spec.?replicas.orValue(0)) &&
    (!has(status.updatedReplicas) || status.updatedReplicas >= spec.?replicas.orValue(0))
  follow: false

- apiVersion: cluster.x-k8s.io/v1beta2
  kind: MachineHealthCheck
  paused: isPaused()
  current: >-
    (has(status.observedGeneration) || has(status.expectedMachines)) &&
    says(status.?currentHealthy.orValue(0) == status.?expectedMachines.orValue(0), 'not all of its machines are healthy')
  follow: false

- apiVersion: cluster.x-k8s.io/v1beta2
  kind: ClusterClass
  paused: isPaused()
  current: condition('VariablesReady') || condition('VariablesReconciled')
  follow: false

- apiVersion: "*.cluster.x-k8s.io/v1beta2"
  kind: "*Template"
  current: "true"
