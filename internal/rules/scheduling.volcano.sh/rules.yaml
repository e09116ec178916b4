# Volcano, checked against its API types at ed72c7c81.
- apiVersion: scheduling.volcano.sh/v1beta1
  kind: Queue
  paused: status.state == 'Closed'
  current: status.state == 'Open'
  follow: false

- apiVersion: scheduling.volcano.sh/v1beta1
  kind: PodGroup
  current: status.phase in ['Running', 'Completed']
  follow: false
