# Longhorn, checked against longhorn-manager's API types and controllers at 5ddaa369f. No status has a generation.
# A volume that nothing uses is detached, with the robustness unknown. A faulted volume may be salvaged, so it stays pending.
# A standby volume restores for as long as it exists.
- apiVersion: longhorn.io/v1beta2
  kind: Volume
  current: >-
    status.state in ['attached', 'detached'] && status.robustness != 'faulted' &&
    (status.state == 'attached' ? status.robustness == 'healthy' : condition('Scheduled')) &&
    says(!status.?restoreRequired.orValue(false) || status.?isStandby.orValue(false), 'it has not been restored yet') &&
    says(!status.?expansionRequired.orValue(false), 'it has not been expanded yet') &&
    !(status.?cloneStatus.?state.orValue('') in ['initiated', 'failed'])
  follow: false

# Schedulable is left out, since a cordoned node or a full disk still serves its replicas.
- apiVersion: longhorn.io/v1beta2
  kind: Node
  current: >-
    condition('Ready') &&
    says(spec.?disks.orValue({}).all(d, status.diskStatus[d].conditions.exists(c, c.type == 'Ready' && c.status == 'True')),
    'not all of its disks are ready')
  follow: false

# Further copies are made as volumes need them.
- apiVersion: longhorn.io/v1beta2
  kind: BackingImage
  current: >-
    says(status.diskFileStatusMap.exists(d, status.diskFileStatusMap[d].state == 'ready'), 'no disk has a ready copy of it')
  message: status.diskFileStatusMap.map(d, status.diskFileStatusMap[d].message).filter(m, m != '')[0]
  follow: false

# An empty URL is how backups are turned off.
- apiVersion: longhorn.io/v1beta2
  kind: BackupTarget
  current: >-
    spec.?backupTargetURL.orValue('') == '' ? true :
    !condition('Unavailable') && says(status.available, 'it is not available')
  follow: false

- apiVersion: longhorn.io/v1beta2
  kind: EngineImage
  current: status.state == 'deployed' && !status.?incompatible.orValue(false)

# Some settings are applied only once every volume is detached. Older releases give a setting no status.
- apiVersion: longhorn.io/v1beta2
  kind: Setting
  current: says(status.?applied.orValue(true), 'it has not been applied yet')
  follow: false

- apiVersion: longhorn.io/v1beta2
  kind: Snapshot
  current: status.readyToUse
  message: status.error
  follow: false

- apiVersion: longhorn.io/v1beta2
  kind: Backup
  failed: status.state == 'Error'
  current: status.state == 'Completed'
  message: status.error
  follow: false

- apiVersion: longhorn.io/v1beta2
  kind: SystemBackup
  failed: status.state == 'Error'
  current: status.state == 'Ready'
  message: status.conditions.filter(c, c.type == 'Error' && c.status == 'True')[0].message
  follow: false

- apiVersion: longhorn.io/v1beta2
  kind: RecurringJob
  current: "true"
