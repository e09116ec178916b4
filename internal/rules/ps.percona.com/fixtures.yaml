# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [PerconaServerMySQL.ps.percona.com]
  ready: {spec: {mysql: {size: 3}}, status: {state: ready, mysql: {size: 3, ready: 3, state: ready}}}
  changed:
    - {spec: {mysql: {size: 5}}}
  progress:
    - {status: {state: initializing}}
  paused:
    - {spec: {pause: true}, status: {state: paused}}
  broken:
    - status:
        state: error
        conditions: [{type: Error, status: "True", reason: FullClusterCrashDetected, message: Full cluster crash detected}]
- kinds: [PerconaServerMySQLBackup.ps.percona.com, PerconaServerMySQLRestore.ps.percona.com]
  ready: {status: {state: Succeeded}}
  progress:
    - {status: {state: Running}}
  mayClear:
    - {status: {state: Error, stateDescription: storage not found}}
  failed:
    - {status: {state: Failed}}
