# Volcano, checked against its API types and controller at ed72c7c81.

# An aborted job can be resumed.
- apiVersion: batch.volcano.sh/v1alpha1
  kind: Job
  failed: status.state.phase in ['Failed', 'Terminated']
  paused: status.state.phase == 'Aborted'
  current: status.state.phase == 'Completed'
  message: status.state.message
  follow: false

- apiVersion: batch.volcano.sh/v1alpha1
  kind: CronJob
  current: "true"
  follow: false
