# OpenKruise, checked against its API types and controllers at 07169cfac.
# A partition lowers the number of pods to update. One that keeps every pod as it was is pending, since nothing new runs.

# The controller never clears FailedScale or FailedUpdate, and keeps ProgressDeadlineExceeded under a new spec, so they
# decide nothing. The partition and the pause are under rollingUpdate from v1beta1 on.
- apiVersion: apps.kruise.io/v1beta1
  kind: CloneSet
  inProgress: &released >-
    says('rollouts.kruise.io/in-progressing' in metadata.annotations, 'a Kruise Rollout is still releasing it')
  paused: &paused isPaused() || spec.updateStrategy.rollingUpdate.paused
  current: >-
    status.replicas == spec.?replicas.orValue(1) && status.availableReplicas == spec.?replicas.orValue(1) &&
    (status.updatedReplicas == spec.?replicas.orValue(1) ||
    says(spec.updateStrategy.type == 'OnDelete' ||
    !(spec.updateStrategy.?rollingUpdate.orValue(spec.updateStrategy).?partition.orValue(0) in [0, '0%']) &&
    status.updatedReplicas > 0 && status.updatedReplicas >= status.?expectedUpdatedReplicas.orValue(0),
    'too few of its pods are updated'))
  follow: false

- apiVersion: apps.kruise.io/v1beta1
  kind: StatefulSet
  inProgress: *released
  paused: *paused
  current: >-
    status.replicas == spec.?replicas.orValue(1) && status.availableReplicas == spec.?replicas.orValue(1) &&
    (status.updatedReplicas == spec.?replicas.orValue(1) ||
    says(spec.?updateStrategy.?type.orValue('') == 'OnDelete' || status.updatedReplicas > 0 &&
    status.updatedReplicas >= spec.?replicas.orValue(1) - spec.?updateStrategy.?rollingUpdate.?partition.orValue(0),
    'too few of its pods are updated')) &&
    says(spec.?volumeClaimUpdateStrategy.?type.orValue('') != 'OnPodRollingUpdate' ||
    status.?volumeClaims.orValue([]).all(c, c.compatibleReadyReplicas >= status.updatedReplicas),
    'not all of its volume claims are resized')
  follow: false

# The status does not say how many nodes an update's selector matches.
- apiVersion: apps.kruise.io/v1beta1
  kind: DaemonSet
  inProgress: *released
  paused: *paused
  current: >-
    status.?numberAvailable.orValue(0) == status.desiredNumberScheduled &&
    (status.updatedNumberScheduled == status.desiredNumberScheduled ||
    says(spec.?updateStrategy.?type.orValue('') == 'OnDelete' || status.updatedNumberScheduled > 0 &&
    (spec.?updateStrategy.?rollingUpdate.?selector.hasValue() ||
    [spec.?updateStrategy.?rollingUpdate.?partition.orValue(0)].all(p, status.desiredNumberScheduled -
    status.updatedNumberScheduled <= (type(p) == string ? status.desiredNumberScheduled * int(p.replace('%', '')) / 100 : p))),
    'too few of its pods are updated'))
  follow: false

# It counts only the pods that it was injected into. With NotUpdate it leaves them alone.
- apiVersion: apps.kruise.io/v1beta1
  kind: SidecarSet
  paused: isPaused() || spec.injectionStrategy.paused
  current: >-
    has(status.observedGeneration) && (status.?updatedReadyPods.orValue(0) == status.matchedPods ||
    says(spec.?updateStrategy.?type.orValue('') == 'NotUpdate' ||
    status.updatedPods > 0 && status.?updatedReadyPods.orValue(0) == status.updatedPods &&
    (spec.?updateStrategy.?selector.hasValue() ||
    [spec.?updateStrategy.?partition.orValue(0)].all(p, status.matchedPods - status.updatedPods <=
    (type(p) == string ? (status.matchedPods * int(p.replace('%', '')) + 99) / 100 : p))),
    'too few of its pods are ready with the new sidecar'))
  follow: false

# Without spec.replicas, its subsets give the number.
- apiVersion: apps.kruise.io/v1beta1
  kind: UnitedDeployment
  current: >-
    !condition('SubsetFailure') && status.replicas == spec.?replicas.orValue(status.replicas) &&
    says(has(spec.replicas) || status.replicas > 0, 'it has no pods yet') &&
    status.?readyReplicas.orValue(0) >= status.replicas &&
    (status.?updatedReadyReplicas.orValue(0) >= status.replicas ||
    says(spec.?updateStrategy.?manualUpdate.?partitions.orValue({})
    .exists(s, spec.updateStrategy.manualUpdate.partitions[s] > 0) &&
    status.updatedReplicas > 0 && status.?updatedReadyReplicas.orValue(0) == status.updatedReplicas,
    'too few of its pods are updated'))

# With the completion policy Never it keeps running, for nodes that join later.
# The failure policy Continue lets it complete in spite of failed pods.
- apiVersion: apps.kruise.io/v1beta1
  kind: BroadcastJob
  failed: condition('Failed')
  paused: isPaused() || status.phase == 'paused'
  current: >-
    status.phase == 'completed' || says(spec.?completionPolicy.?type.orValue('') == 'Never' && status.desired > 0 &&
    status.succeeded >= status.desired, 'its pod has not succeeded on every node')
  follow: false

- apiVersion: apps.kruise.io/v1beta1
  kind: [ImagePullJob, ImageListPullJob]
  failed: says(has(status.completionTime) && status.succeeded < status.desired, 'it ended with pulls that did not succeed')
  current: says(has(status.startTime) && status.succeeded == status.desired, 'not all of its pulls have succeeded')
  follow: false

- apiVersion: apps.kruise.io/v1beta1
  kind: ResourceDistribution
  current: >-
    !condition('ConflictOccurred') && !condition('NamespaceNotExists') && !condition('CreateResourceFailed') &&
    !condition('UpdateResourceFailed') && has(status.observedGeneration) &&
    says(status.?failed.orValue(0) == 0, 'it has not reached all of its namespaces')
  follow: false

- apiVersion: apps.kruise.io/v1beta1
  kind: [AdvancedCronJob, WorkloadSpread, PodProbeMarker, PersistentPodState]
  current: "true"
  follow: false
