# Spotahome's Redis operator, checked against its API types and controller at 632aa3da8.
# It has no status. The StatefulSet and the Deployment that it owns decide.
- apiVersion: databases.spotahome.com/v1
  kind: RedisFailover
  current: "true"
