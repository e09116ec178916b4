# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [Keycloak.keycloak.org]
  ready: {status: {ready: true, phase: reconciling, message: ""}}
  progress:
    - {status: {ready: false, phase: initialising}}
  broken:
    - {status: {ready: false, phase: failing, message: "if external.enabled is true, unmanaged also needs to be true"}}
- kinds: [KeycloakRealm.keycloak.org, KeycloakClient.keycloak.org]
  ready: {status: {ready: true, phase: reconciling, message: ""}}
  progress:
    - {status: {ready: false, phase: failing, message: connection refused}}
- kinds: [KeycloakBackup.keycloak.org]
  ready: {status: {ready: true, phase: created}}
  progress:
    - {status: {ready: false, phase: reconciling}}
- kinds: [KeycloakUser.keycloak.org]
  ready: {status: {phase: reconciled, message: ""}}
  progress:
    - {status: {phase: failing, message: connection refused}}
