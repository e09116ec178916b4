# Rook, checked against its API types and controllers at d0c3b9ce6, and at v1.9.9 and v1.14.0.
# Rook retries after every failure, and a new cluster often has some, so none of them ends a wait.
- apiVersion: ceph.rook.io/v1
  kind: CephCluster
  paused: says('ceph.rook.io/do-not-reconcile' in metadata.labels, 'it has the label ceph.rook.io/do-not-reconcile')
  # The health check of older releases sets the phase to Ready in the middle of a reconcile, or after one that failed. Only the
  # end of a good reconcile removes Progressing. HEALTH_WARN passes, as it does for Rook's own controllers, since many
  # warnings are permanent. A daemon that is down shows in its Deployment.
  current: >-
    status.phase in ['Ready', 'Connected'] &&
    !condition('Progressing') && !condition('Progressing=False,reason=ClusterProgressing') &&
    (spec.?healthCheck.?daemonHealth.?status.?disabled.orValue(false) ? true :
    status.ceph.health in ['HEALTH_OK', 'HEALTH_WARN'])
  # The status's own message says that a ready cluster was created, whatever its health.
  message: >-
    !(status.phase in ['Ready', 'Connected']) ? status.message :
    status.ceph.details.filter(d, status.ceph.details[d].severity == 'HEALTH_ERR').map(d, status.ceph.details[d].message)[0]

# Releases with a bucket health check replace Ready with Connected.
- apiVersion: ceph.rook.io/v1
  kind: CephObjectStore
  current: status.phase in ['Ready', 'Connected']

# Ready is written without waiting for the daemons, so their Deployments are followed.
- apiVersion: ceph.rook.io/v1
  kind: [CephFilesystem, CephNFS, CephNVMeOFGateway, CephRBDMirror, CephFilesystemMirror]
  current: status.phase == 'Ready'

- apiVersion: ceph.rook.io/v1
  kind:
    - CephBlockPool
    - CephBlockPoolRadosNamespace
    - CephBucketNotification
    - CephBucketTopic
    - CephClient
    - CephFilesystemSubVolumeGroup
    - CephObjectRealm
    - CephObjectStoreAccount
    - CephObjectStoreUser
    - CephObjectZone
    - CephObjectZoneGroup
  current: status.phase == 'Ready'
  follow: false

- apiVersion: ceph.rook.io/v1
  kind: CephCOSIDriver
  current: "true"
