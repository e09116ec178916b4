# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [RedisCluster.redis.redis.opstreelabs.in]
  ready: {spec: {clusterSize: 3}, status: {state: Ready, readyLeaderReplicas: 3, readyFollowerReplicas: 3}}
  alsoReady:
    - {spec: {redisFollower: {replicas: 0}}, status: {readyFollowerReplicas: null}}
  progress:
    - {status: {state: Initializing, reason: RedisCluster is initializing leaders}}
    - {spec: {redisLeader: {replicas: 4}}}
    - {spec: {redisFollower: {replicas: 6}}}
  broken:
    - {status: {state: Failed}}
- kinds: [RedisReplication.redis.redis.opstreelabs.in]
  ready: {spec: {clusterSize: 3}, status: {masterNode: cache-0}}
  alsoReady:
    - {metadata: {finalizers: [redisReplicationFinalizer]}, spec: {clusterSize: 1}, status: {masterNode: null}}
  progress:
    - {spec: {clusterSize: 1}, status: {masterNode: null}}
    - {status: {masterNode: null}}
