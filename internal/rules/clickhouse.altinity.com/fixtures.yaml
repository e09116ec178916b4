# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [ClickHouseInstallation.clickhouse.altinity.com]
  ready: {spec: {stop: "no"}, status: {status: Completed, taskID: one}}
  alsoReady:
    - {spec: {taskID: one}, status: {errors: [an error of an earlier reconcile]}}
  changed:
    - {spec: {taskID: two}}
  progress:
    - {status: {status: InProgress}}
  paused:
    - {spec: {stop: "Yes"}}
    - {spec: {suspend: "true"}}
  mayClear:
    - {status: {status: Aborted, errors: ["FAILED to reconcile CR default/db, err: crud error - should abort"]}}
- kinds: [ClickHouseInstallationTemplate.clickhouse.altinity.com, ClickHouseOperatorConfiguration.clickhouse.altinity.com]
  static: true
