# MOCO, checked against its API types and controllers at cdfed8a97.
# Earlier releases have no StatefulSetReady or ReconcileSuccess.
- apiVersion: moco.cybozu.com/v1beta2
  kind: MySQLCluster
  stale: says(status.reconcileInfo.generation < metadata.generation, 'the operator has not seen its latest spec')
  paused: spec.offline == true || condition('ReconciliationActive=False') || condition('ClusteringActive=False')
  current: >-
    condition('Healthy') &&
    (!reports('StatefulSetReady') || condition('StatefulSetReady')) &&
    (!reports('ReconcileSuccess') || condition('ReconcileSuccess'))
- apiVersion: moco.cybozu.com/v1beta2
  kind: BackupPolicy
  current: "true"
