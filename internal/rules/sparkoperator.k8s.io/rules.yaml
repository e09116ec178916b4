# The Spark operator, checked against its API types at 38082f33.
- apiVersion: sparkoperator.k8s.io/v1beta2
  kind: SparkApplication
  failed: status.applicationState.state == 'FAILED'
  paused: isPaused()
  # A streaming application runs for good, so RUNNING counts once an executor is running too.
  current: >-
    status.applicationState.state == 'RUNNING'
      ? says(status.executorState.exists(name, status.executorState[name] == 'RUNNING'), 'none of its executors is running')
      : status.applicationState.state == 'COMPLETED'
  message: status.applicationState.errorMessage
  follow: false

- apiVersion: sparkoperator.k8s.io/v1beta2
  kind: ScheduledSparkApplication
  paused: isPaused()
  current: status.scheduleState == 'Scheduled'
  follow: false
