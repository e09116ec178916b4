# The MinIO operator, checked against its API types at 0ee2c254.
- apiVersion: minio.min.io/v2
  kind: Tenant
  current: status.currentState == 'Initialized' && status.?healthStatus.orValue('') in ['', 'green']
