# The Flink operator, checked against its API types at 6e9caeb4.
- apiVersion: flink.apache.org/v1beta1
  kind: [FlinkDeployment, FlinkSessionJob]
  inProgress: >-
    status.error != '' || status.reconciliationStatus.state in ['UPGRADING', 'ROLLING_BACK', 'ROLLED_BACK']
  # A session cluster has no job.
  current: >-
    status.?lifecycleState.orValue('STABLE') == 'STABLE' &&
    status.?jobManagerDeploymentStatus.orValue('READY') == 'READY' &&
    (has(spec.job) || status.?jobStatus.?state.orValue('') != ''
      ? status.jobStatus.state in ['RUNNING', 'FINISHED']
      : status.jobManagerDeploymentStatus == 'READY')
