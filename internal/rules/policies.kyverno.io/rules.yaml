# Kyverno's CEL policies, checked against their CRDs and status controller at 111e07bbe. No status has a generation.
- apiVersion: policies.kyverno.io/v1
  kind:
    - ValidatingPolicy
    - MutatingPolicy
    - GeneratingPolicy
    - ImageValidatingPolicy
    - NamespacedValidatingPolicy
    - NamespacedMutatingPolicy
    - NamespacedImageValidatingPolicy
  current: says(status.conditionStatus.ready, 'Kyverno does not report it as ready')
  message: &unmet status.conditionStatus.conditions.filter(c, c.status != 'True').map(c, c.message).join(' ')
  follow: false

# In v1.17.0 this kind gets no status.
- apiVersion: policies.kyverno.io/v1
  kind: NamespacedGeneratingPolicy
  current: says(status.?conditionStatus.?ready.orValue(true), 'Kyverno does not report it as ready')
  message: *unmet
  follow: false

# A deleting policy gets a status only when its schedule first comes round.
- apiVersion: policies.kyverno.io/v1
  kind: [DeletingPolicy, NamespacedDeletingPolicy, PolicyException]
  current: "true"
