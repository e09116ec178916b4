# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [MongoDB.mongodb.com, MongoDBMultiCluster.mongodb.com]
  ready: {status: {phase: Running, observedGeneration: 2}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {phase: Pending, message: StatefulSet not ready}}
  broken:
    - {status: {phase: Failed, message: Failed to prepare Ops Manager connection}}
  mayClear:
    - {status: {phase: Unsupported}}
- kinds: [MongoDBSearch.mongodb.com]
  ready: {status: {phase: Running, observedGeneration: 2}}
  alsoReady:
    - {status: {loadBalancer: {phase: Running}}}
  progress:
    - {status: {phase: Pending}}
    - {status: {loadBalancer: {phase: Pending}}}
- kinds: [MongoDBUser.mongodb.com]
  ready: {status: {phase: Updated, observedGeneration: 2}}
  progress:
    - {status: {phase: Pending}}
- kinds: [MongoDBOpsManager.mongodb.com]
  ready:
    spec: {backup: {enabled: true}}
    status:
      applicationDatabase: {phase: Running, observedGeneration: 2}
      opsManager: {phase: Running, observedGeneration: 2}
      backup: {phase: Running, observedGeneration: 2}
  alsoReady:
    - {spec: {backup: {enabled: false}}, status: {backup: {phase: Disabled}}}
    - {spec: {backup: {enabled: false}}, status: {backup: null}}
  changed:
    - {metadata: {generation: 3}}
    - {status: {opsManager: {observedGeneration: 1}}}
    - {status: {backup: {observedGeneration: 1}}}
  progress:
    - {status: {applicationDatabase: {phase: Pending, message: StatefulSet not ready}}}
    - {status: {opsManager: {phase: Pending}}}
    - {status: {backup: {phase: Pending, message: Oplog Store configuration is required for backup}}}
  mayClear:
    - {status: {opsManager: {phase: Unsupported}}}
- kinds: [ClusterMongoDBRole.mongodb.com]
  static: true
