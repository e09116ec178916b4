# The Keycloak operator, checked against its controllers at 00640d629, 0429ece83 and 0037b4ede, and its status at 091ec956b.
# HasErrors is also True while a pod waits for its database, an import waits for its server or its Job retries.
# So it stays pending. Ready stays True during a rolling update, and after an error in a reconcile.
- apiVersion: k8s.keycloak.org/v2alpha1
  kind: Keycloak
  current: "!condition('HasErrors') && condition('Ready') && !condition('RollingUpdate')"

- apiVersion: k8s.keycloak.org/v2alpha1
  kind: KeycloakRealmImport
  current: "!condition('HasErrors') && condition('Done')"
  follow: false

- apiVersion: k8s.keycloak.org/v2alpha1
  kind: [KeycloakOIDCClient, KeycloakSAMLClient]
  current: condition('HasErrors=False')
  follow: false
