# The TiDB operator, checked against its API types and controllers at v1.6.6.
# A cluster's status has no generation, and Ready stays True between the steps of an upgrade or of scaling.
- apiVersion: pingcap.com/v1alpha1
  kind: [TidbCluster, DMCluster]
  paused: spec.paused == true
  current: >-
    condition('Ready') &&
    says(['pd', 'tikv', 'tidb', 'tiflash', 'ticdc', 'tiproxy', 'master', 'worker'].all(c,
      !(c in spec) || !(status[?c].?phase.orValue('') in ['Upgrade', 'Scale', 'Suspend'])),
      'one of its components is upgrading, scaling or suspended')
# A log backup never completes. It keeps the conditions of its earlier commands, so only its phase counts.
- apiVersion: pingcap.com/v1alpha1
  kind: Backup
  failed: spec.?backupMode.orValue('') != 'log' && (condition('Failed') || condition('Invalid'))
  current: "spec.?backupMode.orValue('') == 'log' ? status.phase in ['Running', 'Complete'] : status.phase == 'Complete'"
  follow: false
- apiVersion: pingcap.com/v1alpha1
  kind: Restore
  failed: condition('Failed') || condition('Invalid')
  current: condition('Complete')
  follow: false
- apiVersion: pingcap.com/v1alpha1
  kind: TidbInitializer
  failed: status.phase == 'Failed'
  current: status.phase == 'Completed'
  follow: false
- apiVersion: pingcap.com/v1alpha1
  kind: [TidbMonitor, TidbDashboard]
  current: says(status.statefulSet.readyReplicas > 0 || spec.replicas == 0, 'its StatefulSet has no ready replica')
- apiVersion: pingcap.com/v1alpha1
  kind: TidbNGMonitoring
  current: says(status.ngMonitoring.statefulSet.readyReplicas > 0, 'its StatefulSet has no ready replica')
# Its status only records earlier backups.
- apiVersion: pingcap.com/v1alpha1
  kind: BackupSchedule
  current: "true"
  follow: false
