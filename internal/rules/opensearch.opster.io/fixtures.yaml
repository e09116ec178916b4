# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [OpenSearchCluster.opensearch.opster.io]
  ready: {spec: {general: {version: 2.19.0}, nodePools: [{replicas: 3, roles: [cluster_manager, data]}]},
    status: {phase: RUNNING, initialized: true, health: green, availableNodes: 3, version: 2.19.0,
    componentsStatus: [{component: RollingRestart, status: Finished}, {component: Securityconfig, status: Ready}]}}
  alsoReady:
    - {status: {health: null, availableNodes: null, componentsStatus: null}}
    - {spec: {nodePools: [{replicas: 1, roles: [cluster_manager, data]}]}, status: {health: yellow, availableNodes: 1}}
  changed:
    - {spec: {general: {version: 3.0.0}}}
  progress:
    - {status: {initialized: null, health: unknown}}
    - {status: {phase: UPGRADING}}
    - {status: {availableNodes: 2}}
    - {status: {health: yellow}}
    - {status: {componentsStatus: [{component: RollingRestart, status: InProgress}]}}
  broken:
    - {status: {health: red}}
    - {status: {componentsStatus: [{component: Securityconfig, status: Failed}]}}
- kinds: [OpensearchUser.opensearch.opster.io, OpensearchRole.opensearch.opster.io,
    OpensearchUserRoleBinding.opensearch.opster.io, OpensearchActionGroup.opensearch.opster.io,
    OpensearchTenant.opensearch.opster.io, OpensearchIndexTemplate.opensearch.opster.io,
    OpensearchComponentTemplate.opensearch.opster.io, OpenSearchISMPolicy.opensearch.opster.io,
    OpensearchSnapshotPolicy.opensearch.opster.io]
  ready: {status: {state: CREATED}}
  progress:
    - {status: {state: PENDING}}
    - {status: {reason: waiting for opensearch cluster to exist}}
  broken:
    - {status: {state: ERROR, reason: error creating opensearch client}}
    - {status: {state: IGNORED}}
