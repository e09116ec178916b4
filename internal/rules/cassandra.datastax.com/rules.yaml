# K8ssandra's cass-operator, checked against its API types and controller at d56972905.
# Ready stays True during an update. The progress only returns to Ready when a reconcile has run to its end.
- apiVersion: cassandra.datastax.com/v1beta1
  kind: CassandraDatacenter
  paused: spec.stopped == true
  current: condition('Ready') && status.cassandraOperatorProgress == 'Ready' && !condition('Valid=False')
