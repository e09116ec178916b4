# The Percona Operator for MySQL based on XtraDB Cluster, checked against its API types and controllers at b3b0b10a7.
# A cluster's conditions are a history in which every entry stays True, so only the state counts.
# Any reconcile that is retried sets the state to error, so that stays pending.
- apiVersion: pxc.percona.com/v1
  kind: PerconaXtraDBCluster
  paused: spec.pause == true
  current: status.state == 'ready'
  message: status.message.join('; ')
- apiVersion: pxc.percona.com/v1
  kind: PerconaXtraDBClusterBackup
  failed: status.state == 'Failed'
  current: status.state == 'Succeeded'
  message: status.error
  follow: false
- apiVersion: pxc.percona.com/v1
  kind: PerconaXtraDBClusterRestore
  failed: status.state == 'Failed'
  current: status.state == 'Succeeded'
  message: status.comments
  follow: false
