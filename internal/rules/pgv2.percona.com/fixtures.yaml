# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [PerconaPGCluster.pgv2.percona.com]
  ready:
    spec: {instances: [{name: a, replicas: 3}]}
    status: {state: ready, observedGeneration: 2, postgres: {size: 3, ready: 3, instances: [{name: a, size: 3, ready: 3}]}}
  alsoReady:
    - {spec: {instances: [{name: "", replicas: 3}]}, status: {observedGeneration: null,
        postgres: {instances: [{name: "00", ready: 3}]}}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {state: initializing}}
    - {status: {postgres: {size: 1, ready: 1, instances: [{name: a, size: 1, ready: 1}]}}}
  paused:
    - {spec: {pause: true}, status: {state: paused}}
- kinds: [PerconaPGBackup.pgv2.percona.com, PerconaPGRestore.pgv2.percona.com]
  ready: {status: {state: Succeeded}}
  progress:
    - {status: {state: Starting}}
  failed:
    - {status: {state: Failed}}
- kinds: [PerconaPGUpgrade.pgv2.percona.com]
  ready: {status: {conditions: [{type: Succeeded, status: "True", reason: PGUpgradeSucceeded}]}}
  progress:
    - {status: {conditions: [{type: Progressing, status: "False", reason: PGClusterNotShutdown,
        message: PostgresCluster instances still running}]}}
  failed:
    - {status: {conditions: [{type: Succeeded, status: "False", reason: PGUpgradeFailed}]}}
