# K8ssandra's tasks, checked against the API types and controllers of cass-operator at d56972905
# and k8ssandra-operator at 9e3d1b51d.
# Complete is also True when the task has failed.
- apiVersion: control.k8ssandra.io/v1alpha1
  kind: [CassandraTask, K8ssandraTask]
  failed: condition('Complete') && (condition('Failed') || says(status.failed > 0, 'it failed on some of the pods'))
  current: condition('Complete')
  follow: false
