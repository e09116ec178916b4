# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [Tenant.minio.min.io]
  ready: {status: {currentState: Initialized, healthStatus: green}}
  progress:
    - {status: {currentState: Updating MinIO Version}}
  broken:
    - {status: {healthStatus: red}}
