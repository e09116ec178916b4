# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [AtlasDeployment.atlas.mongodb.com]
  ready: {status: {observedGeneration: 2, conditions: [{type: Ready, status: "True"}, {type: DeploymentReady, status: "True"}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - status:
        conditions: [{type: Ready, status: "False"}, {type: DeploymentReady, status: "False",
        message: deployment is provisioning}]
  paused:
    - {spec: {deploymentSpec: {paused: true}}}
- kinds:
    - AtlasBackupCompliancePolicy.atlas.mongodb.com
    - AtlasCustomRole.atlas.mongodb.com
    - AtlasDatabaseUser.atlas.mongodb.com
    - AtlasDataFederation.atlas.mongodb.com
    - AtlasFederatedAuth.atlas.mongodb.com
    - AtlasIPAccessList.atlas.mongodb.com
    - AtlasNetworkContainer.atlas.mongodb.com
    - AtlasNetworkPeering.atlas.mongodb.com
    - AtlasPrivateEndpoint.atlas.mongodb.com
    - AtlasProject.atlas.mongodb.com
    - AtlasSearchIndexConfig.atlas.mongodb.com
    - AtlasStreamConnection.atlas.mongodb.com
    - AtlasStreamInstance.atlas.mongodb.com
  ready: {status: {observedGeneration: 2, conditions: [{type: Ready, status: "True"}]}}
  progress:
    - {status: {conditions: [{type: Ready, status: "False"}]}}
- kinds: [AtlasTeam.atlas.mongodb.com]
  needsNoStatus: true
  ready: {status: {observedGeneration: 2, conditions: [{type: Ready, status: "True"}]}}
  progress:
    - {status: {conditions: [{type: Ready, status: "False"}]}}
- kinds: [AtlasBackupPolicy.atlas.mongodb.com, AtlasBackupSchedule.atlas.mongodb.com]
  static: true
