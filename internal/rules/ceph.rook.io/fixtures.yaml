# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [CephCluster.ceph.rook.io]
  ready:
    spec: {mon: {count: 3}}
    status:
      observedGeneration: 2
      phase: Ready
      message: Cluster created successfully
      conditions: [{type: Ready, status: "True", reason: ClusterCreated}]
      ceph: {health: HEALTH_OK}
  alsoReady:
    - {status: {ceph: {health: HEALTH_WARN}}}
    - {status: {observedGeneration: null, phase: Connected, conditions: [{type: Connected, status: "True"}]}}
    - {spec: {healthCheck: {daemonHealth: {status: {disabled: true}}}}, status: {ceph: null}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - status:
        phase: Progressing
        conditions: [{type: Progressing, status: "True", reason: ClusterProgressing, message: Configuring Ceph Mons}]
        ceph: null
    - {status: {ceph: null}}
    - status:
        conditions:
          - {type: Progressing, status: "True", reason: ClusterProgressing, message: Configuring Ceph OSDs}
          - {type: Ready, status: "True", reason: ClusterCreated}
  paused:
    - {metadata: {labels: {ceph.rook.io/do-not-reconcile: "true"}}}
  broken:
    - {status: {ceph: {health: HEALTH_ERR, details: {OSD_FULL: {severity: HEALTH_ERR, message: 1 full osd(s)}}}}}
    - status:
        conditions:
          - {type: Progressing, status: "False", reason: ClusterProgressing, message: failed the ceph version check}
          - {type: Ready, status: "True", reason: ClusterCreated}
- kinds: [CephObjectStore.ceph.rook.io]
  ready: {status: {observedGeneration: 2, phase: Ready}}
  alsoReady:
    - {status: {phase: Connected}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {phase: Progressing}}
  broken:
    - {status: {phase: Failure}}
- kinds:
    - CephFilesystem.ceph.rook.io
    - CephBlockPool.ceph.rook.io
    - CephBlockPoolRadosNamespace.ceph.rook.io
    - CephClient.ceph.rook.io
    - CephFilesystemSubVolumeGroup.ceph.rook.io
  ready: {status: {phase: Ready}}
  changed:
    - {status: {observedGeneration: 1}}
  progress:
    - {status: {phase: Progressing}}
  broken:
    - {status: {phase: Failure}}
- kinds:
    - CephNFS.ceph.rook.io
    - CephNVMeOFGateway.ceph.rook.io
    - CephRBDMirror.ceph.rook.io
    - CephFilesystemMirror.ceph.rook.io
  ready: {status: {observedGeneration: 2, phase: Ready}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {observedGeneration: null, phase: null, cephx: {daemon: {keyCephVersion: Uninitialized}}}}
- kinds:
    - CephBucketNotification.ceph.rook.io
    - CephBucketTopic.ceph.rook.io
    - CephObjectRealm.ceph.rook.io
    - CephObjectStoreAccount.ceph.rook.io
    - CephObjectStoreUser.ceph.rook.io
    - CephObjectZone.ceph.rook.io
    - CephObjectZoneGroup.ceph.rook.io
  ready: {status: {observedGeneration: 2, phase: Ready}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {phase: Reconciling}}
  broken:
    - {status: {phase: ReconcileFailed}}
- kinds: [CephCOSIDriver.ceph.rook.io]
  static: true
