# OpenShift, checked against the types of apps, build, image and route in openshift/api at 2a3d73913.
- apiVersion: apps.openshift.io/v1
  kind: DeploymentConfig
  paused: isPaused()
  current: >-
    condition('Progressing,reason=NewReplicationControllerAvailable') &&
    status.?availableReplicas.orValue(0) == spec.?replicas.orValue(1) &&
    status.?replicas.orValue(0) == spec.?replicas.orValue(1)
  # It owns the ReplicationControllers of its earlier revisions too.
  follow: false

- apiVersion: route.openshift.io/v1
  kind: Route
  current: >-
    says(size(status.ingress) > 0 &&
      status.ingress.all(router, router.conditions.exists(c, c.type == 'Admitted' && c.status == 'True')),
      'not every router has admitted it')
  message: >-
    status.ingress.filter(router, router.conditions.exists(c, c.status == 'False'))[0].conditions[0].message
  follow: false

- apiVersion: build.openshift.io/v1
  kind: Build
  failed: status.phase in ['Failed', 'Error', 'Cancelled']
  current: status.phase == 'Complete'

- apiVersion: build.openshift.io/v1
  kind: BuildConfig
  current: "true"

- apiVersion: image.openshift.io/v1
  kind: ImageStream
  current: "true"
