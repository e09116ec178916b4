# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [Volume.longhorn.io]
  ready:
    status: {state: attached, robustness: healthy, cloneStatus: {state: ""}, conditions: [{type: Scheduled, status: "True"}]}
  alsoReady:
    - {status: {state: detached, robustness: unknown}}
    - {status: {restoreRequired: true, isStandby: true}}
    - {status: {conditions: [{type: Scheduled, status: "False", reason: LocalReplicaSchedulingFailure}]}}
  progress:
    - {status: {state: attaching, robustness: unknown}}
    - {status: {restoreRequired: true}}
    - {status: {expansionRequired: true}}
    - {status: {cloneStatus: {state: initiated}}}
  broken:
    - {status: {robustness: degraded}}
    - {status: {state: detached, robustness: faulted}}
    - status:
        state: detached
        robustness: unknown
        conditions: [{type: Scheduled, status: "False", reason: ReplicaSchedulingFailure, message: insufficient storage}]
- kinds: [Node.longhorn.io]
  ready:
    spec: {disks: {a: {path: /var/lib/longhorn}}}
    status:
      conditions: [{type: Ready, status: "True"}, {type: Schedulable, status: "False", reason: KubernetesNodeCordoned}]
      diskStatus: {a: {conditions: [{type: Ready, status: "True"}]}}
  alsoReady:
    - {spec: {disks: null}, status: {diskStatus: null}}
  progress:
    - {spec: {disks: {b: {path: /mnt/b}}}}
  broken:
    - {status: {conditions: [{type: Ready, status: "False", reason: ManagerPodDown}]}}
    - {status: {diskStatus: {a: {conditions: [{type: Ready, status: "False", reason: NoDiskInfo}]}}}}
- kinds: [BackingImage.longhorn.io]
  ready: {status: {diskFileStatusMap: {a: {state: ready, message: ""}}}}
  progress:
    - {status: {diskFileStatusMap: {a: {state: in-progress}}}}
  broken:
    - {status: {diskFileStatusMap: {a: {state: failed, message: the download failed}}}}
- kinds: [BackupTarget.longhorn.io]
  ready:
    spec: {backupTargetURL: "s3://backups@us-east-1/"}
    status: {available: true, conditions: [{type: Unavailable, status: "False"}]}
  alsoReady:
    - spec: {backupTargetURL: ""}
      status: {available: false, conditions: [{type: Unavailable, status: "True", message: backup target URL is empty}]}
  progress:
    - {status: {available: false, conditions: null}}
  broken:
    - {status: {available: false, conditions: [{type: Unavailable, status: "True", message: failed to list system backups}]}}
- kinds: [EngineImage.longhorn.io]
  ready: {status: {state: deployed, incompatible: false}}
  progress:
    - {status: {state: deploying}}
  broken:
    - {status: {incompatible: true}}
- kinds: [Setting.longhorn.io]
  needsNoStatus: true
  ready: {value: "2", status: {applied: true}}
  progress:
    - {status: {applied: false}}
- kinds: [Snapshot.longhorn.io]
  ready: {status: {readyToUse: true}}
  progress:
    - {status: {readyToUse: false, error: failed to take snapshot because the volume engine e-0 is not running}}
- kinds: [Backup.longhorn.io]
  ready: {status: {state: Completed}}
  progress:
    - {status: {state: InProgress}}
  failed:
    - {status: {state: Error, error: cannot find the corresponding volume}}
- kinds: [SystemBackup.longhorn.io]
  ready: {status: {state: Ready}}
  progress:
    - {status: {state: Uploading}}
  failed:
    - {status: {state: Error, conditions: [{type: Error, status: "True", reason: Upload, message: the upload timed out}]}}
- kinds: [RecurringJob.longhorn.io]
  static: true
