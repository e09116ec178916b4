# Kruise Game, checked against its API types and controllers at d76ace214.

# Its status.replicas only repeats the spec, and currentReplicas is the number of its pods.
- apiVersion: game.kruise.io/v1alpha1
  kind: GameServerSet
  paused: spec.updateStrategy.rollingUpdate.paused
  current: >-
    status.currentReplicas == spec.replicas && status.availableReplicas == spec.replicas &&
    (status.updatedReplicas == spec.replicas ||
    says(spec.?updateStrategy.?type.orValue('') == 'OnDelete' || status.updatedReplicas > 0 &&
    status.updatedReplicas >= spec.replicas - spec.?updateStrategy.?rollingUpdate.?partition.orValue(0),
    'too few of its pods are updated'))
  follow: false

- apiVersion: game.kruise.io/v1alpha1
  kind: GameServer
  current: status.currentState == 'Ready'
  follow: false
