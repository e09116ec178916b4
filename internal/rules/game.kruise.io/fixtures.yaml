# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [GameServerSet.game.kruise.io]
  ready:
    spec: {replicas: 3}
    status: {observedGeneration: 2, replicas: 3, currentReplicas: 3, availableReplicas: 3, updatedReplicas: 3}
  alsoReady:
    - {spec: {updateStrategy: {rollingUpdate: {partition: 2}}}, status: {updatedReplicas: 1}}
    - {spec: {updateStrategy: {type: OnDelete}}, status: {updatedReplicas: 0}}
  changed: [{metadata: {generation: 3}}]
  progress: [{status: {currentReplicas: 4}}, {status: {availableReplicas: 2}}, {status: {updatedReplicas: 2}}]
  paused: [{spec: {updateStrategy: {rollingUpdate: {paused: true}}}}]
- kinds: [GameServer.game.kruise.io]
  ready: {status: {currentState: Ready, desiredState: Ready}}
  progress: [{status: {currentState: Updating}}]
  broken: [{status: {currentState: Crash}}]
