# Linkerd, checked against its CRDs and policy controller at b24cd4059. Its conditions have no generation.
- apiVersion: policy.linkerd.io/v1beta3
  kind: HTTPRoute
  current: parentsAccept()
  follow: false

- apiVersion: policy.linkerd.io/v1alpha1
  kind: [EgressNetwork, HTTPLocalRateLimitPolicy]
  current: condition('Accepted')
  follow: false

- apiVersion: policy.linkerd.io/v1alpha1
  kind: [Server, ServerAuthorization, AuthorizationPolicy, MeshTLSAuthentication, NetworkAuthentication]
  current: "true"
