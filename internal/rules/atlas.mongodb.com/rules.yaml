# The MongoDB Atlas operator, checked against its API types and controllers at 3fb4fa5d9.
# Ready=False has no message. The condition of the step that is not done has it.
- apiVersion: atlas.mongodb.com/v1
  kind:
    - AtlasBackupCompliancePolicy
    - AtlasCustomRole
    - AtlasDatabaseUser
    - AtlasDataFederation
    - AtlasDeployment
    - AtlasFederatedAuth
    - AtlasIPAccessList
    - AtlasNetworkContainer
    - AtlasNetworkPeering
    - AtlasPrivateEndpoint
    - AtlasProject
    - AtlasSearchIndexConfig
    - AtlasStreamConnection
    - AtlasStreamInstance
  paused: says(spec.deploymentSpec.paused == true, 'its cluster is set to pause in Atlas')
  current: condition('Ready')
  message: status.conditions.filter(c, c.status == 'False' && c.type != 'Ready' && has(c.message)).map(c, c.message).join('; ')
  follow: false
# A team only gets a status once a project names it, and that project then waits for it.
- apiVersion: atlas.mongodb.com/v1
  kind: AtlasTeam
  current: "!reports('Ready') || condition('Ready')"
  follow: false
# The deployment that names these applies them, and reports on them.
- apiVersion: atlas.mongodb.com/v1
  kind: [AtlasBackupPolicy, AtlasBackupSchedule]
  current: "true"
  follow: false
