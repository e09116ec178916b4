# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [PostgresCluster.postgres-operator.crunchydata.com]
  ready:
    spec: {instances: [{name: a, replicas: 2}]}
    status: {observedGeneration: 2, instances: [{name: a, replicas: 2, readyReplicas: 2, updatedReplicas: 2}]}
  alsoReady:
    - {spec: {instances: [{name: ""}]}, status: {instances: [{name: "00", replicas: 1, readyReplicas: 1, updatedReplicas: 1}]}}
    - {spec: {proxy: {pgBouncer: {replicas: 1}}}, status: {proxy: {pgBouncer: {replicas: 1, readyReplicas: 1}}}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {instances: [{name: a}]}}
    - {status: {instances: [{name: a, replicas: 2, readyReplicas: 1, updatedReplicas: 2}]}}
    - {status: {instances: [{name: a, replicas: 2, readyReplicas: 2, updatedReplicas: 1}]}}
    - {spec: {instances: [{name: a, replicas: 2}, {name: b, replicas: 2}]}}
    - {spec: {proxy: {pgBouncer: {replicas: 1}}}, status: {proxy: {pgBouncer: {replicas: 1}}}}
  paused:
    - {spec: {shutdown: true}}
    - {spec: {paused: true}}
    - {status: {conditions: [{type: Progressing, status: "False", reason: Paused, observedGeneration: 2}]}}
- kinds: [PGUpgrade.postgres-operator.crunchydata.com]
  ready: {status: {conditions: [{type: Succeeded, status: "True", reason: PGUpgradeSucceeded}]}}
  progress:
    - {status: {conditions: [{type: Progressing, status: "False", reason: PGClusterNotShutdown,
        message: PostgresCluster instances still running}]}}
  failed:
    - {status: {conditions: [{type: Succeeded, status: "False", reason: PGUpgradeFailed}]}}
  mayClear:
    - {status: {conditions: [{type: Progressing, status: "False", reason: PGUpgradeInvalid,
        message: Cannot upgrade from postgres version 17 to 16}]}}
- kinds: [PGAdmin.postgres-operator.crunchydata.com]
  ready: {status: {observedGeneration: 2}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {observedGeneration: null}}
