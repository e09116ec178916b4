# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [Cluster.postgresql.cnpg.io]
  ready: {spec: {instances: 2, imageName: "pg:17"}, status: {phase: Cluster in healthy state, readyInstances: 2, image: "pg:17", conditions: [{type: Ready, status: "True"}]}}
  changed:
    - {spec: {imageName: "pg:18"}}
    - {spec: {instances: 3}}
  progress:
    - {status: {phase: Upgrading cluster}}
    - {metadata: {annotations: {cnpg.io/hibernation: "on"}}}
  broken:
    - {status: {phase: Cluster is unrecoverable and needs manual intervention}}

- kinds: [Database.postgresql.cnpg.io, DatabaseRole.postgresql.cnpg.io, Publication.postgresql.cnpg.io, Subscription.postgresql.cnpg.io]
  ready: {status: {observedGeneration: 2, applied: true}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {applied: null, message: waiting for the cluster}}
  broken:
    - {status: {applied: false, message: no such role}}

- kinds: [Pooler.postgresql.cnpg.io]
  ready: {spec: {instances: 2}, status: {instances: 2}}
  alsoReady:
    - {status: {phase: active}}
  changed:
    - {spec: {instances: 3}}
  progress:
    - {status: {phase: inactive}}
  broken:
    - {status: {phase: failed}}

- kinds: [Backup.postgresql.cnpg.io]
  ready: {status: {phase: completed}}
  progress:
    - {status: {phase: pending}}
    - {status: {phase: running}}
    - {status: {phase: finalizing}}
  failed:
    - {status: {phase: failed}}
    - {status: {phase: invalid backup definition}}

- kinds: [ScheduledBackup.postgresql.cnpg.io, ImageCatalog.postgresql.cnpg.io, ClusterImageCatalog.postgresql.cnpg.io]
  static: true
