# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [ChaosEngine.litmuschaos.io]
  ready:
    spec: {engineState: stop}
    status: {engineStatus: completed, experiments: [{name: pod-delete, status: Completed, verdict: Pass}]}
  changed:
    - {spec: {engineState: active}}
    - {spec: {engineState: active}, status: {experiments: [{name: pod-delete, status: Completed, verdict: Fail}]}}
  progress:
    - spec: {engineState: active}
      status: {engineStatus: initialized, experiments: [{name: pod-delete, status: Running, verdict: Awaited}]}
  paused:
    - {status: {engineStatus: stopped, experiments: [{name: pod-delete, status: Forcefully Aborted, verdict: Stopped}]}}
  broken:
    - {status: {experiments: [{name: pod-delete, status: Completed, verdict: Awaited}]}}
  failed:
    - {status: {experiments: [{name: pod-delete, status: Completed, verdict: Fail}]}}
- kinds: [ChaosExperiment.litmuschaos.io]
  static: true
