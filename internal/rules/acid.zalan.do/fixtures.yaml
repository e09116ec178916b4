# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [postgresql.acid.zalan.do]
  ready: {spec: {numberOfInstances: 2}, status: {PostgresClusterStatus: Running}}
  progress:
    - {status: {PostgresClusterStatus: Creating}}
    - {status: {PostgresClusterStatus: Updating}}
  paused:
    - {spec: {numberOfInstances: 0}}
  broken:
    - {status: {PostgresClusterStatus: CreateFailed}}
    - {status: {PostgresClusterStatus: SyncFailed}}
  mayClear:
    - {status: {PostgresClusterStatus: Invalid}}
- kinds: [OperatorConfiguration.acid.zalan.do, PostgresTeam.acid.zalan.do]
  static: true
