# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds:
    - MariaDB.mariadb.mmontes.io
    - Connection.mariadb.mmontes.io
    - Database.mariadb.mmontes.io
    - User.mariadb.mmontes.io
    - Grant.mariadb.mmontes.io
  ready: {status: {conditions: [{type: Ready, status: "True"}]}}
  progress:
    - {status: {conditions: [{type: Ready, status: "False", reason: Failed}]}}
- kinds: [Backup.mariadb.mmontes.io, Restore.mariadb.mmontes.io, SqlJob.mariadb.mmontes.io]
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
