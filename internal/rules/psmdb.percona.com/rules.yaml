# The Percona Operator for MongoDB, checked against its API types and controllers at b15af5003.
# A cluster's ready and paused conditions stay True after it has left those states, so they do not count.
# Any reconcile that is retried sets the state to error, so that stays pending.
- apiVersion: psmdb.percona.com/v1
  kind: PerconaServerMongoDB
  paused: spec.pause == true
  current: status.state == 'ready' && !condition('pendingSmartUpdate')
- apiVersion: psmdb.percona.com/v1
  kind: [PerconaServerMongoDBBackup, PerconaServerMongoDBRestore]
  failed: status.state == 'error'
  current: status.state == 'ready'
  message: status.error
  follow: false
