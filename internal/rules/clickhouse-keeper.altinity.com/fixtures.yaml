# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [ClickHouseKeeperInstallation.clickhouse-keeper.altinity.com]
  ready: {status: {status: Completed}}
  progress:
    - {status: {status: InProgress}}
    - {status: {status: In progress}}
  paused:
    - {spec: {suspend: "yes"}}
  mayClear:
    - {status: {status: Aborted}}
