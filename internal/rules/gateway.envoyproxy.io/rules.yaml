# Envoy Gateway, checked against its API types and status writers at d32f28294.
# A policy is not accepted until its target and its Secrets exist, so that stays pending.
- apiVersion: gateway.envoyproxy.io/v1alpha1
  kind: [BackendTrafficPolicy, ClientTrafficPolicy, EnvoyExtensionPolicy, SecurityPolicy]
  # Releases before v1.0 have conditions in place of ancestors.
  current: "reports('Accepted') ? condition('Accepted') : ancestorsAccept()"
  follow: false

# A patch is accepted first, and programmed once it has been applied.
- apiVersion: gateway.envoyproxy.io/v1alpha1
  kind: EnvoyPatchPolicy
  current: >-
    reports('Accepted') ? condition('Programmed') : ancestorsAccept() &&
    says(status.ancestors.all(a, a.conditions.exists(c, c.type == 'Programmed' && c.status == 'True')),
    'its patches have not been applied')
  message: status.ancestors[0].conditions.filter(c, c.type == 'Programmed' && c.status == 'False')[0].message
  follow: false

# A Backend gets a status only once something refers to it. A refusal is written as Invalid=False, which may outlast it.
- apiVersion: gateway.envoyproxy.io/v1alpha1
  kind: Backend
  current: "reports('Accepted') || reports('Invalid') ? condition('Accepted') : true"
  message: status.conditions.filter(c, c.type == 'Invalid' && c.observedGeneration == metadata.generation)[0].message
  follow: false

# Only newer releases write a status, and only for an EnvoyProxy that is in use.
- apiVersion: gateway.envoyproxy.io/v1alpha1
  kind: EnvoyProxy
  current: "size(status.?ancestors.orValue([])) > 0 ? ancestorsAccept() : true"
  follow: false

- apiVersion: gateway.envoyproxy.io/v1alpha1
  kind: HTTPRouteFilter
  current: "true"
