# MongoDB's community operator, checked against its API types and controller in mongodb-kubernetes at 67a92993f.
# Any reconcile that is retried sets the phase to Failed, so that stays pending.
- apiVersion: mongodbcommunity.mongodb.com/v1
  kind: MongoDBCommunity
  stale: >-
    says(status.phase == 'Running' && (status.version != spec.version || status.currentMongoDBMembers != spec.members),
      'its status is of an earlier version or number of members')
  current: status.phase == 'Running'
