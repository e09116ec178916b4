# The Redis Enterprise operator, checked against its published API reference in redis-enterprise-k8s-docs at 2c2f61ddd.
- apiVersion: app.redislabs.com/v1
  kind: RedisEnterpriseCluster
  error: status.specStatus == 'Invalid' || status.state == 'Invalid'
  current: status.state == 'Running' && status.?persistenceStatus.?status.orValue('') != 'Resizing'
# The reference does not say whether a database can be Invalid or creation-failed while it waits for its cluster,
# so those stay pending.
- apiVersion: app.redislabs.com/v1alpha1
  kind: [RedisEnterpriseDatabase, RedisEnterpriseActiveActiveDatabase]
  current: status.status == 'active' && status.?specStatus.orValue('') != 'Invalid'
  follow: false
- apiVersion: app.redislabs.com/v1alpha1
  kind: RedisEnterpriseRemoteCluster
  current: status.status == 'Active' && status.?specStatus.orValue('') != 'Invalid'
  follow: false
