# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [VirtualMachineSnapshot.snapshot.kubevirt.io]
  ready: {status: {phase: Succeeded, readyToUse: true}}
  progress: [{status: {phase: InProgress, readyToUse: false}}]
  failed: [{status: {phase: Failed, readyToUse: false}}]
- kinds: [VirtualMachineRestore.snapshot.kubevirt.io]
  ready: {status: {complete: true}}
  progress: [{status: {complete: false}}]
  failed: [{status: {complete: false, conditions: [{type: Failure, status: "True"}]}}]
