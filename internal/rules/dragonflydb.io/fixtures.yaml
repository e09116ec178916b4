# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [Dragonfly.dragonflydb.io]
  ready: {status: {phase: Ready}}
  alsoReady:
    - {status: {phase: ready}}
  progress:
    - {status: {phase: ResourcesCreated}}
    - {status: {phase: RollingUpdate}}
    - {status: {phase: ready, isRollingUpdate: true}}
