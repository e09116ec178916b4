# Oracle's MySQL operator, checked against its CRDs and controller at aec777a1f.
# A cluster is ONLINE as soon as its first instance is.
- apiVersion: mysql.oracle.com/v2
  kind: InnoDBCluster
  error: status.cluster.status == 'INVALID'
  current: status.cluster.status == 'ONLINE' && status.cluster.onlineInstances == spec.?instances.orValue(1)
# Each attempt that fails writes Error, and the Job then tries again.
- apiVersion: mysql.oracle.com/v2
  kind: MySQLBackup
  current: status.status == 'Completed'
  follow: false
