# KubeVirt, checked against its API types at d923fdb81.
- apiVersion: clone.kubevirt.io/v1beta1
  kind: VirtualMachineClone
  failed: status.phase == 'Failed'
  current: status.phase == 'Succeeded'
  follow: false
