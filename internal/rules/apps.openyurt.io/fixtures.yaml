# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [YurtAppSet.apps.openyurt.io]
  ready:
    status:
      observedGeneration: 2
      totalWorkloads: 2
      updatedWorkloads: 2
      conditions: [{type: AppReady, status: "True"}]
  alsoReady:
    - status: {totalWorkloads: null, updatedWorkloads: null, conditions: null, replicas: 2, readyReplicas: 2}
  changed: [{metadata: {generation: 3}}]
  progress:
    - {status: {updatedWorkloads: 1}}
    - {status: {conditions: [{type: AppReady, status: "False", reason: NotAllWorkloadsReady}]}}
    - status: {totalWorkloads: null, updatedWorkloads: null, conditions: null, replicas: 2, readyReplicas: 1}
- kinds: [YurtStaticSet.apps.openyurt.io]
  ready: {spec: {}, status: {observedGeneration: 2, totalNumber: 2, readyNumber: 2, upgradedNumber: 2}}
  alsoReady: [{spec: {upgradeStrategy: {type: OTA}}, status: {upgradedNumber: 0}}]
  progress: [{status: {readyNumber: 1}}, {status: {upgradedNumber: 1}}]
- kinds: [NodePool.apps.openyurt.io]
  static: true
