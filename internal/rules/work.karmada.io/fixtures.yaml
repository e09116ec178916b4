# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [ResourceBinding.work.karmada.io, ClusterResourceBinding.work.karmada.io]
  ready:
    spec: {resource: {kind: Deployment}, replicas: 2, placement: {}, clusters: [{name: east, replicas: 2}]}
    status:
      schedulerObservedGeneration: 2
      conditions: [{type: Scheduled, status: "True"}, {type: FullyApplied, status: "True"}]
      aggregatedStatus: [{clusterName: east, applied: true, health: Healthy}]
  alsoReady:
    - spec: {resource: {kind: ConfigMap}, replicas: null, placement: null, clusters: null, requiredBy: [{name: web-deployment}]}
      status:
        schedulerObservedGeneration: null
        conditions: [{type: FullyApplied, status: "True"}]
        aggregatedStatus: [{clusterName: east, applied: true, health: Unknown}]
    - spec: {replicas: null, clusters: null}
      status: {aggregatedStatus: null, conditions: [{type: Scheduled, status: "True"}, {type: FullyApplied, status: "False"}]}
  changed: [{metadata: {generation: 3}}]
  progress:
    - {status: {aggregatedStatus: [{clusterName: east, applied: true, health: Unhealthy}]}}
    - {status: {aggregatedStatus: [{clusterName: east, applied: true, health: Unknown}]}}
    - {status: {aggregatedStatus: null, conditions: [{type: Scheduled, status: "True"}]}}
  paused: [{spec: {suspension: {dispatching: true}}}, {spec: {suspension: {scheduling: true}}}]
  broken:
    - status:
        schedulerObservedGeneration: 1
        conditions:
          - {type: Scheduled, status: "False", reason: NoClusterFit, message: 0/2 clusters are available}
          - {type: FullyApplied, status: "True"}
    - status:
        conditions: [{type: Scheduled, status: "True"}, {type: FullyApplied, status: "False", reason: FullyAppliedFailed}]
        aggregatedStatus: [{clusterName: east, appliedMessage: namespace shop not found, health: Unknown}]
- kinds: [Work.work.karmada.io]
  ready:
    spec: {workload: {manifests: [{kind: Deployment, metadata: {name: web}}]}}
    status:
      conditions: [{type: Applied, status: "True"}]
      manifestStatuses: [{identifier: {kind: Deployment, name: web}, health: Healthy}]
  alsoReady: [{spec: {workload: {manifests: [{kind: ConfigMap, metadata: {name: web}}]}}, status: {manifestStatuses: null}}]
  progress:
    - {status: {manifestStatuses: null}}
    - {status: {manifestStatuses: [{identifier: {kind: Deployment, name: web}, health: Unhealthy}]}}
  paused: [{spec: {suspendDispatching: true}}]
  broken: [{status: {conditions: [{type: Applied, status: "False", message: namespace shop not found}]}}]
