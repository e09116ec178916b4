# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [MariaDB.k8s.mariadb.com]
  ready: {spec: {replicas: 3}, status: {replicas: 3, conditions: [{type: Ready, status: "True", reason: StatefulSetReady}]}}
  alsoReady:
    - {status: {replicas: null}}
    - {spec: {updateStrategy: {type: OnDelete}}, status: {conditions: [{type: Ready, status: "True", reason: PendingUpdate}]}}
  progress:
    - {spec: {replicas: 5}}
    - {status: {conditions: [{type: Ready, status: "False", reason: StatefulSetNotReady, message: Not ready}]}}
    - {status: {conditions: [{type: Ready, status: "True", reason: PendingUpdate, message: Pending update}]}}
  paused:
    - {spec: {suspend: true}}
- kinds:
    - MaxScale.k8s.mariadb.com
    - ExternalMariaDB.k8s.mariadb.com
    - Connection.k8s.mariadb.com
    - Database.k8s.mariadb.com
    - User.k8s.mariadb.com
    - Grant.k8s.mariadb.com
  ready: {status: {conditions: [{type: Ready, status: "True"}]}}
  progress:
    - {status: {conditions: [{type: Ready, status: "False", reason: Failed, message: MariaDB not found}]}}
- kinds: [Backup.k8s.mariadb.com, PhysicalBackup.k8s.mariadb.com, Restore.k8s.mariadb.com, SqlJob.k8s.mariadb.com]
  ready: {spec: {mariaDbRef: {name: db}}, status: {conditions: [{type: Complete, status: "True", reason: JobComplete}]}}
  alsoReady:
    - {spec: {schedule: {cron: "0 3 * * *"}}, status: {conditions: [{type: Complete, status: "False", reason: CronJobScheduled}]}}
  progress:
    - {status: {conditions: [{type: Complete, status: "False", reason: JobRunning, message: Running}]}}
  paused:
    - {spec: {schedule: {cron: "0 3 * * *", suspend: true}}}
  broken:
    - spec: {schedule: {cron: "0 3 * * *"}}
      status: {conditions: [{type: Complete, status: "False", reason: Failed, message: Error creating CronJob}]}
  failed:
    - {status: {conditions: [{type: Complete, status: "True", reason: JobFailed, message: Failed}]}}
- kinds: [PointInTimeRecovery.k8s.mariadb.com]
  static: true
