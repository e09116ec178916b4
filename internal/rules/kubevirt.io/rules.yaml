# KubeVirt, checked against its API types and controllers at d923fdb81.

# Its observedGeneration is the one that the running instance started from, which a change that needs no restart leaves behind.
# Stopped also shows for a moment before a machine starts, so the spec says whether it is meant.
- apiVersion: kubevirt.io/v1
  kind: VirtualMachine
  ignoreGeneration: true
  stale: says(status.created && status.desiredGeneration < metadata.generation, 'its controller has not seen its new spec')
  paused: >-
    condition('Paused') || says(spec.runStrategy == 'Halted' || spec.running == false ||
    spec.runStrategy == 'Manual' && status.printableStatus == 'Stopped' && !has(status.stateChangeRequests),
    'its run strategy leaves it stopped')
  current: >-
    condition('Ready') && !condition('Failure') && !condition('RestartRequired') &&
    status.printableStatus in ['Running', 'Migrating']
  follow: false

- apiVersion: kubevirt.io/v1
  kind: VirtualMachineInstance
  failed: status.phase == 'Failed'
  paused: condition('Paused')
  current: status.phase == 'Running' && condition('Ready')
  follow: false

- apiVersion: kubevirt.io/v1
  kind: VirtualMachineInstanceReplicaSet
  paused: isPaused()
  current: >-
    !condition('ReplicaFailure') && status.?replicas.orValue(0) == spec.?replicas.orValue(1) &&
    status.?readyReplicas.orValue(0) == spec.?replicas.orValue(1)
  follow: false

- apiVersion: kubevirt.io/v1
  kind: VirtualMachineInstanceMigration
  failed: status.phase == 'Failed'
  current: status.phase == 'Succeeded'
  follow: false

# It stays Deployed and Available during an update.
- apiVersion: kubevirt.io/v1
  kind: KubeVirt
  error: condition('Synchronized=False,reason=ExistingDeployment')
  current: condition('Available') && !condition('Progressing') && !condition('Degraded')
