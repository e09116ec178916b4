# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [MongoDBCommunity.mongodbcommunity.mongodb.com]
  ready: {spec: {members: 3, version: 7.0.2}, status: {phase: Running, version: 7.0.2, currentMongoDBMembers: 3}}
  alsoReady:
    - {status: {version: null}}
  changed:
    - {spec: {version: 8.0.0}}
    - {spec: {members: 5}}
  progress:
    - {status: {phase: Pending, message: "ReplicaSet is not yet ready, retrying in 10 seconds"}}
  broken:
    - {status: {phase: Failed, message: Error ensuring User config}}
