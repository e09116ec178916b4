# The legacy Keycloak operator, checked against its API types and controllers at 4b9abfb2. No status has a generation.
# A healthy object has the phase reconciling. One has the phase failing until what it depends on is up, so that stays pending.
- apiVersion: keycloak.org/v1alpha1
  kind: Keycloak
  current: status.ready

- apiVersion: keycloak.org/v1alpha1
  kind: [KeycloakRealm, KeycloakClient, KeycloakBackup]
  current: status.ready
  follow: false

- apiVersion: keycloak.org/v1alpha1
  kind: KeycloakUser
  current: status.phase == 'reconciled'
  follow: false
