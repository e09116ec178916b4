# Velero, checked against its API types at d30d389b5.
- apiVersion: velero.io/v1
  kind: [Backup, Restore]
  failed: status.phase in ['Failed', 'FailedValidation', 'PartiallyFailed']
  current: status.phase == 'Completed'
  follow: false

- apiVersion: velero.io/v1
  kind: Schedule
  paused: isPaused()
  current: status.phase == 'Enabled'
  follow: false

- apiVersion: velero.io/v1
  kind: BackupStorageLocation
  current: status.phase == 'Available'
  follow: false
