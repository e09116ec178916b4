# External Secrets, checked against its API types and controller at cc5bfbc22.
- apiVersion: external-secrets.io/v1
  kind: ExternalSecret
  # syncedResourceVersion is GENERATION-HASH. It moves only with a sync that succeeds, and an object that is synced just
  # once never has another.
  stale: >-
    says(
      condition('Ready') && int(status.syncedResourceVersion.split('-')[0]) < metadata.generation &&
      spec.?refreshPolicy.orValue('') != 'CreatedOnce' &&
      (spec.?refreshPolicy.orValue('') == 'OnChange' || duration(spec.?refreshInterval.orValue('1h')) > duration('0')),
      'its last sync is of an earlier spec')
  # With these reasons the sync has worked as it was told to, and there is no Secret.
  current: condition('Ready') && !condition('Ready,reason=SecretMissing') && !condition('Ready,reason=SecretDeleted')
  follow: false

- apiVersion: external-secrets.io/v1alpha1
  kind: PushSecret
  stale: >-
    says(
      condition('Ready') && int(status.syncedResourceVersion.split('-')[0]) < metadata.generation &&
      spec.?refreshPolicy.orValue('') != 'CreatedOnce',
      'its last sync is of an earlier spec')
  current: condition('Ready')
  follow: false

- apiVersion: external-secrets.io/v1
  kind: [ClusterExternalSecret, SecretStore, ClusterSecretStore]
  current: condition('Ready')
  follow: false
