# Gateway API, checked against its API types at 4564255ac.
- apiVersion: gateway.networking.k8s.io/v1
  kind: GatewayClass
  current: condition('Accepted')
  follow: false

- apiVersion: gateway.networking.k8s.io/v1
  kind: [Gateway, ListenerSet]
  current: condition('Accepted') && condition('Programmed') && !condition('ResolvedRefs=False') && listenersAccept()

- apiVersion: gateway.networking.k8s.io/v1
  kind: [HTTPRoute, GRPCRoute, TCPRoute, TLSRoute, UDPRoute]
  current: parentsAccept()
  follow: false

- apiVersion: gateway.networking.k8s.io/v1
  kind: BackendTLSPolicy
  current: ancestorsAccept()
  follow: false

- apiVersion: gateway.networking.k8s.io/v1beta1
  kind: ReferenceGrant
  current: "true"
