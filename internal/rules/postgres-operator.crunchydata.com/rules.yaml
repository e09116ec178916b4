# Crunchy Data's PGO, checked against its API types and controllers at 0fbac3062.
# A cluster has no Ready condition. An instance set with no name is given its index as one.
- apiVersion: postgres-operator.crunchydata.com/v1beta1
  kind: PostgresCluster
  paused: spec.paused == true || spec.shutdown == true || condition('Progressing=False,reason=Paused')
  current: >-
    says(has(status.instances) && spec.instances.all(i, status.instances.exists(s,
      i.?name.orValue('') in ['', s.name] &&
      [s.?replicas, s.?readyReplicas, s.?updatedReplicas].all(n, n.orValue(0) == i.?replicas.orValue(1)))),
      'not all of its PostgreSQL instances are ready and up to date') &&
    says(!spec.?proxy.?pgBouncer.hasValue() ||
      status.?proxy.?pgBouncer.?readyReplicas.orValue(0) >= spec.proxy.pgBouncer.?replicas.orValue(1),
      'not all of its PgBouncer replicas are ready')
- apiVersion: postgres-operator.crunchydata.com/v1beta1
  kind: PGUpgrade
  failed: condition('Succeeded=False,reason=PGUpgradeFailed')
  error: condition('Progressing=False,reason=PGUpgradeInvalid')
  current: condition('Succeeded')
  message: status.conditions.filter(c, c.type == 'Progressing')[0].message
  follow: false
# The status only shows that the operator has seen it. Its StatefulSet decides the rest.
- apiVersion: postgres-operator.crunchydata.com/v1beta1
  kind: PGAdmin
  current: says(has(status.observedGeneration), 'the operator has not reconciled it yet')
