# Gatekeeper's templates, checked against the status that each of its pods writes at dd8507eb97.
- apiVersion: templates.gatekeeper.sh/v1
  kind: ConstraintTemplate
  stale: >-
    says(status.byPod.exists(pod, pod.observedGeneration < metadata.generation),
      'its present spec has not reached every pod of Gatekeeper')
  current: >-
    says(status.created, 'its constraint kind has not been created') &&
    says(size(status.byPod) > 0 && status.byPod.all(pod, size(pod.?errors.orValue([])) == 0),
      'not every pod of Gatekeeper has accepted it')
  message: status.byPod.filter(pod, has(pod.errors))[0].errors[0].message
