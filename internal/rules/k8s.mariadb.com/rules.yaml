# The MariaDB operator, checked against its API types and controllers at 8970edf83.
# Ready is True while an update waits to start. With the strategies OnDelete and Never it waits on purpose.
- apiVersion: k8s.mariadb.com/v1alpha1
  kind: MariaDB
  paused: spec.suspend == true
  current: >-
    condition('Ready') &&
    (!has(status.replicas) || status.replicas == spec.?replicas.orValue(1)) &&
    says(!condition('Ready=True,reason=PendingUpdate') || spec.?updateStrategy.?type.orValue('') in ['OnDelete', 'Never'],
      'it has an update that has not started yet')
# Ready=False has the reason Failed while these wait for their database, so it stays pending.
- apiVersion: k8s.mariadb.com/v1alpha1
  kind: [MaxScale, ExternalMariaDB, Connection, Database, User, Grant]
  paused: spec.suspend == true
  current: condition('Ready')
# Complete is also True when the Job has failed. One with a schedule is ready once it is scheduled, whatever its last run did.
- apiVersion: k8s.mariadb.com/v1alpha1
  kind: [Backup, PhysicalBackup, Restore, SqlJob]
  failed: "!has(spec.schedule) && condition('Complete=True,reason=JobFailed')"
  paused: spec.schedule.suspend == true
  current: >-
    has(spec.schedule) ? reports('Complete') && !condition('Complete=False,reason=Failed') : condition('Complete')
  follow: false
- apiVersion: k8s.mariadb.com/v1alpha1
  kind: PointInTimeRecovery
  current: "true"
