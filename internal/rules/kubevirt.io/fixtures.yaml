# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [VirtualMachine.kubevirt.io]
  ready:
    spec: {runStrategy: Always}
    status: {created: true, observedGeneration: 1, desiredGeneration: 2, printableStatus: Running, conditions: [{type: Ready, status: "True"}]}
  alsoReady:
    - {spec: {runStrategy: null, running: true}, status: {observedGeneration: null}}
    - status:
        printableStatus: Migrating
        conditions: [{type: Ready, status: "True"}, {type: LiveMigratable, status: "True"}]
  changed: [{metadata: {generation: 3}}]
  progress:
    - {status: {printableStatus: Provisioning, conditions: [{type: Ready, status: "False", reason: VMINotExists}]}}
    - {status: {printableStatus: Stopping}}
    - {status: {conditions: [{type: Ready, status: "True"}, {type: RestartRequired, status: "True"}]}}
  paused:
    - {spec: {runStrategy: Halted}}
    - {spec: {runStrategy: null, running: false}}
    - {spec: {runStrategy: Manual}, status: {printableStatus: Stopped, conditions: [{type: Ready, status: "False"}]}}
    - {status: {printableStatus: Paused, conditions: [{type: Ready, status: "False"}, {type: Paused, status: "True"}]}}
  broken:
    - {status: {printableStatus: ErrorUnschedulable, conditions: [{type: Ready, status: "False"}]}}
    - {status: {conditions: [{type: Ready, status: "True"}, {type: Failure, status: "True"}]}}
- kinds: [VirtualMachineInstance.kubevirt.io]
  ready: {status: {phase: Running, conditions: [{type: Ready, status: "True"}]}}
  progress:
    - {status: {phase: Scheduling, conditions: [{type: Ready, status: "False"}]}}
    - {status: {conditions: [{type: Ready, status: "False"}]}}
  paused: [{status: {conditions: [{type: Ready, status: "False"}, {type: Paused, status: "True"}]}}]
  failed: [{status: {phase: Failed}}]
- kinds: [VirtualMachineInstanceReplicaSet.kubevirt.io]
  ready: {spec: {replicas: 2}, status: {replicas: 2, readyReplicas: 2}}
  progress: [{status: {readyReplicas: null}}, {status: {replicas: 3}}]
  paused: [{spec: {paused: true}}]
  broken: [{status: {conditions: [{type: ReplicaFailure, status: "True"}]}}]
- kinds: [VirtualMachineInstanceMigration.kubevirt.io]
  ready: {status: {phase: Succeeded}}
  progress: [{status: {phase: Running}}]
  failed: [{status: {phase: Failed}}]
- kinds: [KubeVirt.kubevirt.io]
  ready:
    status:
      observedGeneration: 2
      phase: Deployed
      conditions: [{type: Available, status: "True"}, {type: Progressing, status: "False"}, {type: Degraded, status: "False"}]
  changed: [{metadata: {generation: 3}}]
  progress:
    - {status: {conditions: [{type: Available, status: "True"}, {type: Progressing, status: "True", reason: UpdateInProgress}]}}
  broken:
    - {status: {conditions: [{type: Available, status: "False", reason: DeploymentFailed}, {type: Degraded, status: "True"}]}}
  mayClear: [{status: {phase: null, conditions: [{type: Synchronized, status: "False", reason: ExistingDeployment}]}}]
