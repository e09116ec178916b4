# MongoDB's enterprise operator, checked against its API types and controllers in mongodb-kubernetes at 67a92993f.
# The phase Failed is also that of a reconcile which is retried every 10 seconds, so it stays pending.
- apiVersion: mongodb.com/v1
  kind: [MongoDB, MongoDBMultiCluster]
  error: status.phase == 'Unsupported'
  current: status.phase == 'Running'
- apiVersion: mongodb.com/v1
  kind: MongoDBSearch
  current: status.phase == 'Running' && status.?loadBalancer.?phase.orValue('Running') in ['Running', 'Disabled']
- apiVersion: mongodb.com/v1
  kind: MongoDBUser
  current: status.phase == 'Updated'
  follow: false
# Each of its three parts has a phase and a generation of its own.
- apiVersion: mongodb.com/v1
  kind: MongoDBOpsManager
  stale: >-
    says(status.applicationDatabase.observedGeneration < metadata.generation ||
      status.applicationDatabase.phase == 'Running' && status.opsManager.observedGeneration < metadata.generation ||
      spec.backup.enabled == true && status.opsManager.phase == 'Running' &&
      status.backup.observedGeneration < metadata.generation,
      'the operator has not applied its latest spec to all of its parts')
  error: status.opsManager.phase == 'Unsupported'
  current: >-
    status.applicationDatabase.phase == 'Running' && status.opsManager.phase == 'Running' &&
    (status.backup.phase in ['Running', 'Disabled'] || spec.backup.enabled == false)
  message: >-
    ['applicationDatabase', 'opsManager', 'backup'].map(p, status[?p].?message.orValue('')).filter(m, m != '').join('; ')
- apiVersion: mongodb.com/v1
  kind: ClusterMongoDBRole
  current: "true"
