# KubeEdge, checked against its API types and controllers at 16cd8548e.

# A job has a phase from v1alpha2 on, and a state before. The earliest releases say completed also when nodes failed.
- apiVersion: operations.kubeedge.io/v1alpha2
  kind: [NodeUpgradeJob, ImagePrePullJob, ConfigUpdateJob]
  failed: status.phase == 'Failure' || status.state == 'Failed'
  current: >-
    status.phase == 'Completed' || says(status.?state.orValue('') == 'Successful' ||
    status.?state.orValue('') == 'completed' && status.status.all(n, n.history.result == 'upgrade_success'),
    'it has not succeeded on its nodes')
  follow: false
