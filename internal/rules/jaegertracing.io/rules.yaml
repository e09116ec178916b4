# The Jaeger operator, checked against its API types and controller at 87d8ae049.

# Any error in applying it sets the phase Failed, and the operator then tries again.
- apiVersion: jaegertracing.io/v1
  kind: Jaeger
  current: status.phase == 'Running'
