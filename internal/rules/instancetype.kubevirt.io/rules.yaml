# KubeVirt, checked against its API types at d923fdb81.
- apiVersion: instancetype.kubevirt.io/v1beta1
  kind:
    - VirtualMachineInstancetype
    - VirtualMachineClusterInstancetype
    - VirtualMachinePreference
    - VirtualMachineClusterPreference
  current: "true"
