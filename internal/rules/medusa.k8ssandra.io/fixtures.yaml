# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [MedusaBackupJob.medusa.k8ssandra.io, MedusaTask.medusa.k8ssandra.io]
  ready: {status: {startTime: "2026-01-01T00:00:00Z", finishTime: "2026-01-01T00:05:00Z"}}
  progress:
    - {status: {finishTime: null, inProgress: [db-0]}}
  failed:
    - {status: {failed: [db-0]}}
- kinds: [MedusaRestoreJob.medusa.k8ssandra.io]
  ready: {status: {restorePrepared: true, finishTime: "2026-01-01T00:05:00Z"}}
  progress:
    - {status: {finishTime: null}}
  failed:
    - {status: {message: target backup has not finished}}
