# Written by a model from the source that the deployer's package names, and model-labelled.
- kinds: [Rollout.argoproj.io]
  ready: {spec: {replicas: 3}, status: {observedGeneration: "2", phase: Healthy, replicas: 3, updatedReplicas: 3, availableReplicas: 3, currentPodHash: b, stableRS: b}}
  alsoReady:
    - {status: {replicas: 6, availableReplicas: 6}}
  changed:
    - {metadata: {generation: 3}}
    - {metadata: {annotations: {rollout.argoproj.io/workload-generation: "5"}}, status: {workloadObservedGeneration: "4"}}
    - {metadata: {generation: 3}, status: {abort: true, phase: Degraded}}
  progress:
    - {status: {phase: Progressing, updatedReplicas: 1, stableRS: a}}
    - {status: {phase: Paused, stableRS: a, pauseConditions: [reason: CanaryPauseStep]}}
    - {status: {phase: null, blueGreen: {activeSelector: a}}}
    - {spec: {paused: true}}
  failed:
    - {status: {phase: Degraded, abort: true}}
  mayClear:
    - {status: {phase: Degraded, conditions: [{type: InvalidSpec, status: "True"}]}}
    - {status: {phase: Degraded, conditions: [{type: Progressing, status: "False", reason: ProgressDeadlineExceeded}]}}

- kinds: [AnalysisRun.argoproj.io, Experiment.argoproj.io]
  ready: {status: {phase: Successful}}
  progress:
    - {status: {phase: Pending}}
    - {status: {phase: Running}}
  failed:
    - {status: {phase: Failed}}
    - {status: {phase: Error}}
    - {status: {phase: Inconclusive}}
