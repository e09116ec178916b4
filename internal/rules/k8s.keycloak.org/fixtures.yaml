# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [Keycloak.k8s.keycloak.org]
  ready:
    status:
      observedGeneration: 2
      conditions: [{type: Ready, status: "True"}, {type: HasErrors, status: "False"}, {type: RollingUpdate, status: "False"}]
  alsoReady:
    # Early releases write a condition's status as a boolean.
    - {status: {observedGeneration: null, conditions: [{type: Ready, status: true}, {type: HasErrors, status: false}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: [{type: Ready, status: "False", message: Waiting for more replicas}]}}
    - status:
        conditions:
          - {type: Ready, status: "True"}
          - {type: RollingUpdate, status: "True", message: Rolling out deployment update}
  broken:
    - status:
        conditions: [{type: Ready, status: "True"}, {type: HasErrors, status: "True", message: Error performing operations}]
- kinds: [KeycloakRealmImport.k8s.keycloak.org]
  ready: {status: {conditions: [{type: Done, status: "True"}, {type: HasErrors, status: "False"}]}}
  progress:
    - {status: {conditions: [{type: Done, status: "False"}, {type: Started, status: "True", message: Import Job running}]}}
    - status:
        conditions: [{type: Done, status: "False"}, {type: HasErrors, status: "True", message: Deployment not yet ready}]
  broken:
    - {status: {conditions: [{type: Done, status: "False"}, {type: HasErrors, status: "True", message: Import Job failed}]}}
- kinds: [KeycloakOIDCClient.k8s.keycloak.org, KeycloakSAMLClient.k8s.keycloak.org]
  ready: {status: {observedGeneration: 2, conditions: [{type: HasErrors, status: "False", observedGeneration: 2}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: [{type: HasErrors, status: "True", message: Error performing operations, observedGeneration: 2}]}}
