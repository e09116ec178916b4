# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [VirtualMachineClone.clone.kubevirt.io]
  ready: {status: {phase: Succeeded}}
  progress: [{status: {phase: RestoreInProgress}}]
  failed: [{status: {phase: Failed}}]
