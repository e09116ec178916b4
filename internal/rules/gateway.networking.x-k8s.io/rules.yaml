# Gateway API's experimental kinds, checked against its API types at 4564255ac.
- apiVersion: gateway.networking.x-k8s.io/v1alpha1
  kind: XListenerSet
  current: condition('Accepted') && condition('Programmed') && !condition('ResolvedRefs=False') && listenersAccept()
