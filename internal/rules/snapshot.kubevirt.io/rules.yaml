# KubeVirt, checked against its API types and controllers at d923fdb81.
- apiVersion: snapshot.kubevirt.io/v1beta1
  kind: VirtualMachineSnapshot
  failed: status.phase == 'Failed'
  current: status.readyToUse
  message: status.error.message
  follow: false

- apiVersion: snapshot.kubevirt.io/v1beta1
  kind: VirtualMachineRestore
  failed: condition('Failure')
  current: status.complete
  follow: false
