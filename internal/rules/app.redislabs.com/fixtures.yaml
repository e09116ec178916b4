# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [RedisEnterpriseCluster.app.redislabs.com]
  ready: {status: {state: Running, specStatus: Valid}}
  progress:
    - {status: {state: BootstrappingFirstPod}}
    - {status: {state: RunningRollingUpdate}}
    - {status: {persistenceStatus: {status: Resizing}}}
  broken:
    - {status: {state: Error}}
  mayClear:
    - {status: {specStatus: Invalid}}
    - {status: {state: Invalid}}
- kinds: [RedisEnterpriseDatabase.app.redislabs.com, RedisEnterpriseActiveActiveDatabase.app.redislabs.com]
  ready: {status: {status: active, specStatus: Valid}}
  progress:
    - {status: {status: active-change-pending}}
  broken:
    - {status: {specStatus: Invalid}}
    - {status: {status: creation-failed}}
- kinds: [RedisEnterpriseRemoteCluster.app.redislabs.com]
  ready: {status: {status: Active, specStatus: Valid, observedGeneration: 2}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {status: null}}
  broken:
    - {status: {status: Error}}
    - {status: {specStatus: Invalid}}
