# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [TidbCluster.pingcap.com]
  ready: {spec: {tikv: {replicas: 3}}, status: {tikv: {phase: Normal}, conditions: [{type: Ready,
        status: "True", reason: Ready}]}}
  progress:
    - {status: {conditions: [{type: Ready, status: "False", reason: TiKVStoreNotUp, message: TiKV store(s) are not up}]}}
    - {status: {tikv: {phase: Upgrade}}}
  paused:
    - {spec: {paused: true}}
- kinds: [DMCluster.pingcap.com]
  ready: {spec: {master: {replicas: 1}}, status: {master: {phase: Normal}, conditions: [{type: Ready, status: "True"}]}}
  progress:
    - {status: {master: {phase: Scale}}}
- kinds: [Backup.pingcap.com]
  ready: {spec: {backupMode: snapshot}, status: {phase: Complete, conditions: [{type: Complete, status: "True"}]}}
  alsoReady:
    - {spec: {backupMode: log}, status: {phase: Running, conditions: [{type: Failed, status: "True"},
        {type: Running, status: "True"}]}}
  progress:
    - {status: {phase: Running, conditions: [{type: Running, status: "True"}]}}
    - {status: {phase: RetryFailed, conditions: [{type: RetryFailed, status: "True"}]}}
  failed:
    - {status: {phase: Failed, conditions: [{type: Failed, status: "True", reason: ConnectTidbFailed}]}}
    - {status: {phase: Invalid, conditions: [{type: Invalid, status: "True"}]}}
- kinds: [Restore.pingcap.com]
  ready: {status: {phase: Complete, conditions: [{type: Complete, status: "True"}]}}
  progress:
    - {status: {phase: Running, conditions: [{type: Running, status: "True"}]}}
  failed:
    - {status: {phase: Failed, conditions: [{type: Failed, status: "True"}]}}
    - {status: {phase: Invalid, conditions: [{type: Invalid, status: "True"}]}}
- kinds: [TidbInitializer.pingcap.com]
  ready: {status: {phase: Completed}}
  progress:
    - {status: {phase: Running}}
  failed:
    - {status: {phase: Failed}}
- kinds: [TidbMonitor.pingcap.com, TidbDashboard.pingcap.com]
  ready: {status: {statefulSet: {replicas: 1, readyReplicas: 1}}}
  progress:
    - {status: {statefulSet: {readyReplicas: null}}}
- kinds: [TidbNGMonitoring.pingcap.com]
  ready: {status: {ngMonitoring: {statefulSet: {replicas: 1, readyReplicas: 1}}}}
  progress:
    - {status: {ngMonitoring: {statefulSet: {readyReplicas: null}}}}
- kinds: [BackupSchedule.pingcap.com]
  static: true
