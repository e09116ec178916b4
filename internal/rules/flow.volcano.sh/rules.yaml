# Volcano, checked against its API types and controller at ed72c7c81.
- apiVersion: flow.volcano.sh/v1alpha1
  kind: JobFlow
  failed: status.state.phase == 'Failed'
  current: status.state.phase == 'Succeed'
  follow: false

- apiVersion: flow.volcano.sh/v1alpha1
  kind: JobTemplate
  current: "true"
