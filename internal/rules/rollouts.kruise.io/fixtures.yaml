# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [Rollout.rollouts.kruise.io]
  ready: {status: {observedGeneration: 2, phase: Healthy, message: rollout is healthy}}
  alsoReady: [{status: {conditions: [{type: Succeeded, status: "False"}]}}]
  changed: [{metadata: {generation: 3}}]
  progress:
    - {status: {phase: Initial, message: Workload Not Found}}
    - {status: {phase: Progressing, message: Rollout is in Progressing}}
  paused:
    - {spec: {disabled: true}, status: {phase: Disabled, message: Rollout is disabled}}
    - {spec: {strategy: {paused: true}}, status: {phase: Progressing, message: null}}
- kinds: [TrafficRouting.rollouts.kruise.io]
  ready: {status: {phase: Healthy}}
  progress: [{status: {phase: Progressing}}]
