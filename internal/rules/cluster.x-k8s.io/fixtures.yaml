# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [Cluster.cluster.x-k8s.io]
  ready: {status: {observedGeneration: 2, phase: Provisioned, conditions: [{type: Ready, status: "True"}]}}
  alsoReady:
    - {status: {conditions: [{type: Available, status: "True"}, {type: RollingOut, status: "False"}]}}
    - {status: {conditions: [{type: Available, status: "True"}, {type: TopologyReconciled, status: "False", reason: MachineDeploymentsUpgradeDeferred}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {phase: Provisioning}}
    - {status: {conditions: [{type: Available, status: "True"}, {type: RollingOut, status: "True"}]}}
    - {status: {conditions: [{type: Ready, status: "True"}, {type: TopologyReconciled, status: "False", reason: MachineDeploymentsUpgradePending}]}}
    - {status: {conditions: [{type: Available, status: "True"}, {type: WorkerMachinesUpToDate, status: "False"}]}}
    - {status: {v1beta2: {conditions: [{type: ScalingUp, status: "True"}]}}}
    - {status: {controlPlane: {desiredReplicas: 3, upToDateReplicas: 1}}}
  failed:
    - {status: {phase: Failed, failureReason: InvalidConfiguration}}

- kinds: [Machine.cluster.x-k8s.io]
  ready: {status: {observedGeneration: 2, phase: Running, conditions: [{type: Ready, status: "True"}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {phase: Provisioned}}
    - {status: {conditions: [{type: Ready, status: "True"}, {type: Updating, status: "True"}]}}
  failed:
    - {status: {phase: Failed, failureReason: CreateError}}

- kinds: [MachineDeployment.cluster.x-k8s.io, MachinePool.cluster.x-k8s.io]
  ready: {spec: {replicas: 3}, status: {observedGeneration: 2, phase: Running, replicas: 3, readyReplicas: 3, updatedReplicas: 3}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {updatedReplicas: 1}}
    - {status: {phase: ScalingUp}}
    - {status: {conditions: [{type: RollingOut, status: "True"}]}}
  broken:
    - {status: {phase: Failed}}

- kinds: [MachineHealthCheck.cluster.x-k8s.io]
  ready: {status: {observedGeneration: 2, expectedMachines: 3, currentHealthy: 3}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {currentHealthy: 2}}

- kinds: [ClusterClass.cluster.x-k8s.io]
  ready: {status: {observedGeneration: 2, conditions: [{type: VariablesReady, status: "True"}]}}
  progress:
    - {status: {conditions: [{type: VariablesReady, status: "Unknown"}]}}
  broken:
    - {status: {conditions: [{type: VariablesReady, status: "False", reason: Error}]}}
  changed:
    - {metadata: {generation: 3}}
  alsoReady:
    - {status: {conditions: [{type: VariablesReconciled, status: "True"}, {type: RefVersionsUpToDate, status: "False"}]}}

- kinds: [DockerMachineTemplate.infrastructure.cluster.x-k8s.io]
  static: true
