# CockroachDB's two operators, which share this kind.
# The public one was checked against its API types and controller at f019f0eb0.
# The newer one, whose spec has regions, was checked against its API types in cockroachdb/helm-charts at a26cc90af.
# The public operator leaves clusterStatus at Starting if no action ever failed, and marks an action Failed while it waits,
# so only the actions that change a running cluster hold it back.
- apiVersion: crdb.cockroachlabs.com/v1alpha1
  kind: CrdbCluster
  stale: >-
    says(!has(spec.regions) && !has(spec.cockroachDBVersion) && condition('CrdbVersionChecked') &&
      status.crdbcontainerimage != spec.image.name, 'its status is of an earlier image')
  current: >-
    says(has(spec.regions) || condition('CrdbVersionChecked'), 'the operator has not checked its version yet') &&
    says(has(spec.regions) || condition('Initialized'), 'it is not initialized yet') &&
    says(!status.?operatorActions.orValue([]).exists(a,
      a.status == 'Failed' && a.type in ['PartitionedUpdate', 'ResizePVC', 'Decommission', 'ClusterRestart']),
      'the operator has not been able to finish a change to it') &&
    says(!has(spec.regions) || status.reconciled == true, 'the operator has not reconciled it yet') &&
    says(!has(spec.regions) || status.readyNodes > 0 &&
      spec.regions.all(r, r.code != status.?region.orValue('') || status.readyNodes >= r.nodes),
      'not all of its nodes are ready')
  message: status.operatorActions.filter(a, a.status == 'Failed').map(a, a.message).join('; ')
