# The Percona Operator for MySQL based on Percona Server, checked against its API types and controllers at 9adfefaac.
# The state is error after any reconcile that is retried, and while the operator recovers from a crash, so that stays pending.
- apiVersion: ps.percona.com/v1
  kind: PerconaServerMySQL
  stale: says(status.state == 'ready' && status.mysql.size < spec.mysql.size, 'its status is of an earlier size')
  paused: spec.pause == true
  current: status.state == 'ready'
  message: status.conditions.filter(c, c.type == 'Error' && c.status == 'True')[0].message
# Earlier releases retry from the state Error, so it has a grace period.
- apiVersion: ps.percona.com/v1
  kind: [PerconaServerMySQLBackup, PerconaServerMySQLRestore]
  failed: status.state == 'Failed'
  error: status.state == 'Error'
  current: status.state == 'Succeeded'
  message: status.stateDescription
  follow: false
