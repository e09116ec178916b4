# The MariaDB operator's earlier API group, checked against its API types and controllers at 8970edf83 and their history.
# Ready=False has the reason Failed while an object waits for its database, so it stays pending.
- apiVersion: mariadb.mmontes.io/v1alpha1
  kind: [MariaDB, Connection, Database, User, Grant]
  current: condition('Ready')
# Complete is also True when the Job has failed. One with a schedule is ready once it is scheduled, whatever its last run did.
- apiVersion: mariadb.mmontes.io/v1alpha1
  kind: [Backup, Restore, SqlJob]
  failed: "!has(spec.schedule) && condition('Complete=True,reason=JobFailed')"
  paused: spec.schedule.suspend == true
  current: >-
    has(spec.schedule) ? reports('Complete') && !condition('Complete=False,reason=Failed') : condition('Complete')
  follow: false
