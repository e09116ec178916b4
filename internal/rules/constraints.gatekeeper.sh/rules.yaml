# Gatekeeper's constraints, checked against the status that each of its pods writes at dd8507eb97.
- apiVersion: constraints.gatekeeper.sh/v1beta1
  stale: >-
    says(status.byPod.exists(pod, pod.observedGeneration < metadata.generation),
      'its present spec has not reached every pod of Gatekeeper')
  current: >-
    says(size(status.byPod) > 0 && status.byPod.all(pod, pod.enforced && size(pod.?errors.orValue([])) == 0),
      'not every pod of Gatekeeper enforces it')
  message: status.byPod.filter(pod, has(pod.errors))[0].errors[0].message
