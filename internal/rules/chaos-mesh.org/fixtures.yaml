# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds:
    - AWSChaos.chaos-mesh.org
    - AzureChaos.chaos-mesh.org
    - BlockChaos.chaos-mesh.org
    - DNSChaos.chaos-mesh.org
    - GCPChaos.chaos-mesh.org
    - HTTPChaos.chaos-mesh.org
    - IOChaos.chaos-mesh.org
    - JVMChaos.chaos-mesh.org
    - KernelChaos.chaos-mesh.org
    - NetworkChaos.chaos-mesh.org
    - PhysicalMachineChaos.chaos-mesh.org
    - PodChaos.chaos-mesh.org
    - StressChaos.chaos-mesh.org
    - TimeChaos.chaos-mesh.org
  ready:
    status:
      conditions: [{type: Selected, status: "True"}, {type: AllInjected, status: "True"}, {type: Paused, status: "False"}]
      experiment: {desiredPhase: Run, containerRecords: [{id: a/web, phase: Injected, injectedCount: 1}]}
  alsoReady:
    - status:
        conditions: &recovered
          - {type: Selected, status: "True"}
          - {type: AllInjected, status: "False"}
          - {type: AllRecovered, status: "True"}
        experiment: {desiredPhase: Stop, containerRecords: [{id: a/web, phase: Not Injected, injectedCount: 1}]}
  progress:
    - {status: {conditions: [{type: Selected, status: "False"}], experiment: {containerRecords: null}}}
    - {status: {conditions: *recovered, experiment: {containerRecords: [{id: a/web, phase: Not Injected, injectedCount: 0}]}}}
  paused:
    - status:
        conditions: [{type: Selected, status: "True"}, {type: AllRecovered, status: "True"}, {type: Paused, status: "True"}]
        experiment: {desiredPhase: Stop}
  broken:
    - status:
        conditions: *recovered
        experiment: {desiredPhase: Stop, containerRecords: [{id: a/web, phase: Not Injected, injectedCount: 0}]}
- kinds: [Workflow.chaos-mesh.org]
  ready: {status: {conditions: [{type: Scheduled, status: "True"}, {type: Accomplished, status: "True"}]}}
  progress:
    - {status: {conditions: [{type: Scheduled, status: "True"}, {type: Accomplished, status: "False"}]}}
  failed:
    - {metadata: {annotations: {workflow.chaos-mesh.org/abort: "true"}}}
- kinds: [StatusCheck.chaos-mesh.org]
  ready:
    status:
      conditions: [{type: SuccessThresholdExceed, status: "True"}, {type: FailureThresholdExceed, status: "False"}]
  progress:
    - {status: {conditions: [{type: SuccessThresholdExceed, status: "False"}, {type: FailureThresholdExceed, status: "False"}]}}
  failed:
    - {status: {conditions: [{type: SuccessThresholdExceed, status: "False"}, {type: FailureThresholdExceed, status: "True"}]}}
- kinds: [Schedule.chaos-mesh.org, PhysicalMachine.chaos-mesh.org]
  static: true
