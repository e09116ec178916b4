# Altinity's ClickHouse operator, checked against its API types and controller at 50e8d0490.
# The operator does not retry an aborted reconcile until the spec changes.
# Only a taskID that the spec sets shows which spec a status is of.
- apiVersion: clickhouse.altinity.com/v1
  kind: ClickHouseInstallation
  stale: says(spec.taskID != '' && status.taskID != spec.taskID, 'its status is of an earlier task')
  error: status.status == 'Aborted'
  paused: >-
    says(['stop', 'suspend'].exists(f, string(spec[f]).lowerAscii() in ['1', 'true', 'yes', 'on', 'enable', 'enabled']),
      'it is stopped or suspended')
  current: status.status == 'Completed'
  message: "status.status == 'Aborted' ? status.errors[0] : ''"
- apiVersion: clickhouse.altinity.com/v1
  kind: [ClickHouseInstallationTemplate, ClickHouseOperatorConfiguration]
  current: "true"
