# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [ExternalSecret.external-secrets.io, PushSecret.external-secrets.io]
  ready: {status: {syncedResourceVersion: 2-0f3a, conditions: [{type: Ready, status: "True"}]}}
  alsoReady:
    - {metadata: {generation: 3}, spec: {refreshPolicy: CreatedOnce}}
  changed:
    - {metadata: {generation: 3}}
    - {metadata: {generation: 3}, spec: {refreshPolicy: OnChange, refreshInterval: 0s}}
  progress:
    - {status: {conditions: null}}
  broken:
    - {status: {conditions: [{type: Ready, status: "False", reason: SecretSyncedError}]}}

- kinds: [ExternalSecret.external-secrets.io]
  ready: {spec: {refreshInterval: "0"}, status: {syncedResourceVersion: 1-0f3a, conditions: [{type: Ready, status: "True"}]}}
  changed:
    - {spec: {refreshInterval: 1h}}
  progress:
    - {status: {conditions: null}}
  broken:
    - {status: {conditions: [{type: Ready, status: "True", reason: SecretMissing}]}}
    - {status: {conditions: [{type: Ready, status: "True", reason: SecretDeleted}]}}

- kinds: [ClusterExternalSecret.external-secrets.io, SecretStore.external-secrets.io, ClusterSecretStore.external-secrets.io]
  ready: {status: {conditions: [{type: Ready, status: "True"}]}}
  progress:
    - {status: {conditions: [{type: Ready, status: "Unknown"}]}}
  broken:
    - {status: {conditions: [{type: Ready, status: "False", reason: Error}]}}
