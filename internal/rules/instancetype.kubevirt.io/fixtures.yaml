# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [VirtualMachineInstancetype.instancetype.kubevirt.io, VirtualMachineClusterInstancetype.instancetype.kubevirt.io]
  static: true
- kinds: [VirtualMachinePreference.instancetype.kubevirt.io, VirtualMachineClusterPreference.instancetype.kubevirt.io]
  static: true
