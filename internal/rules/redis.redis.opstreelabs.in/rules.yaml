# Opstree's Redis operator, checked against its API types and controllers at 5dd04e174.
# The state is Failed while any node is unhealthy, and the operator repairs that, so it stays pending.
- apiVersion: redis.redis.opstreelabs.in/v1beta2
  kind: RedisCluster
  current: >-
    status.state == 'Ready' &&
    says(status.?readyLeaderReplicas.orValue(0) == spec.?redisLeader.?replicas.orValue(spec.?clusterSize.orValue(3)),
      'it does not have the ready leaders that it asks for') &&
    says(status.?readyFollowerReplicas.orValue(0) == spec.?redisFollower.?replicas.orValue(spec.?clusterSize.orValue(3)),
      'it does not have the ready followers that it asks for')
# The master is found by its attached replicas, so a single pod need not be named as one. Then only the operator's
# finalizer shows that it has seen the object.
- apiVersion: redis.redis.opstreelabs.in/v1beta2
  kind: RedisReplication
  current: >-
    says(status.masterNode != '' || spec.clusterSize == 1 && size(metadata.finalizers) > 0, 'it has no master yet')
