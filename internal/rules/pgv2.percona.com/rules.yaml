# The Percona Operator for PostgreSQL, checked against its API types and controllers at adafb34ff.
# The state only compares the pods that exist with those that are ready, so the counts are compared with the spec here.
- apiVersion: pgv2.percona.com/v2
  kind: PerconaPGCluster
  paused: spec.pause == true
  current: >-
    status.state == 'ready' &&
    says(!has(status.postgres.instances) || spec.instances.all(i, status.postgres.instances.exists(s,
      i.?name.orValue('') in ['', s.name] && s.?ready.orValue(0) == i.?replicas.orValue(1))),
      'not all of its instance sets have the ready replicas that they ask for')
- apiVersion: pgv2.percona.com/v2
  kind: [PerconaPGBackup, PerconaPGRestore]
  failed: status.state == 'Failed'
  current: status.state == 'Succeeded'
  message: status.error
  follow: false
- apiVersion: pgv2.percona.com/v2
  kind: PerconaPGUpgrade
  failed: condition('Succeeded=False,reason=PGUpgradeFailed')
  current: condition('Succeeded')
  message: status.conditions.filter(c, c.type == 'Progressing')[0].message
  follow: false
