# OpenYurt, checked against its API types and controllers at fbefb6bac.

# It counts workloads from v1beta1 on, and replicas before.
- apiVersion: apps.openyurt.io/v1beta1
  kind: YurtAppSet
  current: >-
    (!has(status.totalWorkloads) || condition('AppReady') && status.updatedWorkloads == status.totalWorkloads) &&
    (has(status.totalWorkloads) || status.readyReplicas == status.replicas)

# With OTA, each node's owner starts the upgrade.
- apiVersion: apps.openyurt.io/v1alpha1
  kind: YurtStaticSet
  current: >-
    status.readyNumber == status.totalNumber && (status.upgradedNumber == status.totalNumber ||
    says(spec.?upgradeStrategy.?type.orValue('').lowerAscii() == 'ota', 'not all of its nodes are upgraded'))
  follow: false

# A pool only groups nodes. It may be empty, and edge nodes are often offline.
- apiVersion: apps.openyurt.io/v1beta2
  kind: NodePool
  current: "true"
  follow: false
