# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [Backup.velero.io, Restore.velero.io]
  ready: {status: {phase: Completed}}
  progress:
    - {status: {phase: New}}
    - {status: {phase: InProgress}}
    - {status: {phase: FinalizingPartiallyFailed}}
  failed:
    - {status: {phase: Failed}}
    - {status: {phase: FailedValidation}}
    - {status: {phase: PartiallyFailed}}

- kinds: [Schedule.velero.io]
  ready: {status: {phase: Enabled}}
  progress:
    - {status: {phase: New}}
  broken:
    - {status: {phase: FailedValidation}}

- kinds: [BackupStorageLocation.velero.io]
  ready: {status: {phase: Available}}
  progress:
    - {status: {phase: Unavailable}}
