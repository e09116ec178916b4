# CloudNativePG, checked against its API types and controllers at a95a534db.
- apiVersion: postgresql.cnpg.io/v1
  kind: Cluster
  # A Cluster has no observedGeneration. A new imageName shows in status.image first, and then in its pods.
  stale: spec.imageName != status.image
  paused: >-
    metadata.annotations['cnpg.io/hibernation'] == 'on' ||
    metadata.annotations['cnpg.io/reconciliationLoop'] == 'disabled'
  current: >-
    condition('Ready') && status.phase == 'Cluster in healthy state' &&
    status.?readyInstances.orValue(0) == spec.?instances.orValue(0)

- apiVersion: postgresql.cnpg.io/v1
  kind: [Database, DatabaseRole, Publication, Subscription]
  current: says(status.applied, 'it has not been applied')
  follow: false

- apiVersion: postgresql.cnpg.io/v1
  kind: Pooler
  # Older releases give a Pooler no phase.
  current: >-
    (!has(status.phase) || status.phase == 'active') &&
    (has(spec.instances) ? status.?instances.orValue(0) == spec.instances : has(status.instances))

- apiVersion: postgresql.cnpg.io/v1
  kind: Backup
  failed: status.phase in ['failed', 'invalid backup definition']
  current: status.phase == 'completed'
  message: status.error
  follow: false

- apiVersion: postgresql.cnpg.io/v1
  kind: [ScheduledBackup, ImageCatalog, ClusterImageCatalog]
  current: "true"
