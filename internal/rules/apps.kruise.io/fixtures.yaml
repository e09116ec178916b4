# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [CloneSet.apps.kruise.io]
  ready:
    spec: {replicas: 3, updateStrategy: {type: ReCreate, partition: 0}}
    status: {observedGeneration: 2, replicas: 3, availableReplicas: 3, updatedReplicas: 3, expectedUpdatedReplicas: 3}
  alsoReady:
    - {spec: {updateStrategy: {partition: 50%}}, status: {updatedReplicas: 1, expectedUpdatedReplicas: 1}}
    - spec: {updateStrategy: {type: RollingUpdate, partition: null, rollingUpdate: {partition: 2}}}
      status: {updatedReplicas: 1, expectedUpdatedReplicas: 1}
    - {spec: {updateStrategy: {type: OnDelete}}, status: {updatedReplicas: 0}}
    - {spec: {replicas: 0}, status: {replicas: 0, availableReplicas: 0, updatedReplicas: 0, expectedUpdatedReplicas: null}}
    - {status: {conditions: [{type: FailedScale, status: "True", message: exceeded quota}]}}
  changed: [{metadata: {generation: 3}}]
  progress:
    - {status: {replicas: 4}}
    - {status: {availableReplicas: 2}}
    - {status: {updatedReplicas: 2}}
    - {status: {updatedReplicas: 2, expectedUpdatedReplicas: null}}
    - {spec: {updateStrategy: {partition: 1}}, status: {updatedReplicas: 1, expectedUpdatedReplicas: 2}}
    - {spec: {updateStrategy: {partition: 100%}}, status: {updatedReplicas: 0, expectedUpdatedReplicas: null}}
    - {metadata: {annotations: {rollouts.kruise.io/in-progressing: '{"rolloutName":"web"}'}}}
  paused:
    - {spec: {updateStrategy: {paused: true}}}
    - {spec: {updateStrategy: {rollingUpdate: {paused: true}}}}
- kinds: [StatefulSet.apps.kruise.io]
  ready:
    spec: {replicas: 3, updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 0}}}
    status: {observedGeneration: 2, replicas: 3, availableReplicas: 3, updatedReplicas: 3}
  alsoReady:
    - {spec: {updateStrategy: {rollingUpdate: {partition: 2}}}, status: {updatedReplicas: 1}}
    - {spec: {updateStrategy: {type: OnDelete, rollingUpdate: null}}, status: {updatedReplicas: 0}}
  changed: [{metadata: {generation: 3}}]
  progress:
    - {status: {replicas: 4}}
    - {status: {availableReplicas: 2}}
    - {status: {updatedReplicas: 2}}
    - spec: {volumeClaimUpdateStrategy: {type: OnPodRollingUpdate}}
      status: {volumeClaims: [{volumeClaimName: data, compatibleReplicas: 2, compatibleReadyReplicas: 1}]}
  paused: [{spec: {updateStrategy: {rollingUpdate: {paused: true}}}}]
- kinds: [DaemonSet.apps.kruise.io]
  ready:
    spec: {updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 1}}}
    status: {observedGeneration: 2, desiredNumberScheduled: 4, numberAvailable: 4, updatedNumberScheduled: 4}
  alsoReady:
    - {spec: {updateStrategy: {rollingUpdate: {partition: 3}}}, status: {updatedNumberScheduled: 1}}
    - {spec: {updateStrategy: {rollingUpdate: {partition: 50%}}}, status: {updatedNumberScheduled: 2}}
    - {spec: {updateStrategy: {rollingUpdate: {selector: {matchLabels: {canary: "true"}}}}}, status: {updatedNumberScheduled: 1}}
    - {spec: {updateStrategy: {type: OnDelete}}, status: {updatedNumberScheduled: 0}}
    - {status: {desiredNumberScheduled: 0, numberAvailable: null, updatedNumberScheduled: 0}}
  changed: [{metadata: {generation: 3}}]
  progress:
    - {status: {numberAvailable: null}}
    - {status: {updatedNumberScheduled: 3}}
    - {spec: {updateStrategy: {rollingUpdate: {partition: 50%}}}, status: {updatedNumberScheduled: 1}}
  paused: [{spec: {updateStrategy: {rollingUpdate: {paused: true}}}}]
- kinds: [SidecarSet.apps.kruise.io]
  ready:
    spec: {updateStrategy: {type: RollingUpdate, partition: 0}}
    status: {observedGeneration: 2, matchedPods: 3, updatedPods: 3, readyPods: 3, updatedReadyPods: 3}
  alsoReady:
    - {status: {matchedPods: 0, updatedPods: 0, readyPods: 0, updatedReadyPods: null}}
    - {spec: {updateStrategy: {type: NotUpdate}}, status: {updatedPods: 0, updatedReadyPods: null}}
    - {spec: {updateStrategy: {partition: 50%}}, status: {updatedPods: 1, updatedReadyPods: 1}}
    - {spec: {updateStrategy: {selector: {matchLabels: {canary: "true"}}}}, status: {updatedPods: 1, updatedReadyPods: 1}}
  changed: [{metadata: {generation: 3}}]
  progress:
    - {status: {updatedPods: 2, updatedReadyPods: 2}}
    - {status: {readyPods: 2, updatedReadyPods: 2}}
  paused:
    - {spec: {updateStrategy: {paused: true}}}
    - {spec: {injectionStrategy: {paused: true}}}
- kinds: [UnitedDeployment.apps.kruise.io]
  ready:
    spec: {replicas: 4}
    status: {observedGeneration: 2, replicas: 4, readyReplicas: 4, updatedReplicas: 4, updatedReadyReplicas: 4}
  alsoReady:
    - {spec: {replicas: null}}
    - spec: {updateStrategy: {type: Manual, manualUpdate: {partitions: {zone-a: 2}}}}
      status: {updatedReplicas: 2, updatedReadyReplicas: 2}
  changed: [{metadata: {generation: 3}}]
  progress:
    - {spec: {replicas: 5}}
    - {status: {readyReplicas: 3, updatedReadyReplicas: 3}}
    - {status: {updatedReplicas: 2, updatedReadyReplicas: 2}}
    - {spec: {replicas: null}, status: {replicas: 0, readyReplicas: null, updatedReplicas: 0, updatedReadyReplicas: null}}
  broken: [{status: {conditions: [{type: SubsetFailure, status: "True", reason: Error, message: exceeded quota}]}}]
- kinds: [BroadcastJob.apps.kruise.io]
  ready:
    spec: {completionPolicy: {type: Always}}
    status: {phase: completed, desired: 2, succeeded: 2, failed: 0}
  alsoReady: [{spec: {completionPolicy: {type: Never}}, status: {phase: running}}]
  progress:
    - {status: {phase: running, succeeded: 1}}
    - {spec: {completionPolicy: {type: Never}}, status: {phase: running, succeeded: 1}}
  paused: [{status: {phase: paused, succeeded: 1, failed: 1}}]
  failed:
    - status: {phase: failed, conditions: [{type: Failed, status: "True", reason: Failed, message: failed pod is found}]}
- kinds: [ImagePullJob.apps.kruise.io, ImageListPullJob.apps.kruise.io]
  ready: {status: {startTime: "2026-01-01T00:00:00Z", completionTime: "2026-01-01T00:01:00Z", desired: 2, succeeded: 2}}
  alsoReady: [{spec: {completionPolicy: {type: Never}}, status: {completionTime: null}}]
  progress: [{status: {completionTime: null, succeeded: 1}}]
  failed: [{status: {succeeded: 1}}]
- kinds: [ResourceDistribution.apps.kruise.io]
  ready: {status: {observedGeneration: 2, desired: 2, succeeded: 2, conditions: [{type: ConflictOccurred, status: "False"}]}}
  changed: [{metadata: {generation: 3}}]
  progress: [{status: {succeeded: 1, failed: 1}}]
  broken: [{status: {succeeded: 1, failed: 1, conditions: [{type: ConflictOccurred, status: "True"}]}}]
- kinds:
    - AdvancedCronJob.apps.kruise.io
    - WorkloadSpread.apps.kruise.io
    - PodProbeMarker.apps.kruise.io
    - PersistentPodState.apps.kruise.io
  static: true
