# Zalando's postgres-operator, checked against its API types and controller at a7aaad0a0.
# The operator's repair scan retries CreateFailed, UpdateFailed and SyncFailed, so they stay pending.
# Nothing in the status says which spec it is of.
- apiVersion: acid.zalan.do/v1
  kind: postgresql
  error: status.PostgresClusterStatus == 'Invalid'
  paused: says(spec.numberOfInstances == 0, 'it is scaled to no instances')
  current: status.PostgresClusterStatus == 'Running'
- apiVersion: acid.zalan.do/v1
  kind: [OperatorConfiguration, PostgresTeam]
  current: "true"
