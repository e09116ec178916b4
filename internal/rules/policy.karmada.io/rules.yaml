# Karmada, checked against its API types at f8fdd02df.

# What a policy does shows in the bindings of the resources that it selects.
- apiVersion: policy.karmada.io/v1alpha1
  kind: [PropagationPolicy, ClusterPropagationPolicy, OverridePolicy, ClusterOverridePolicy, ClusterTaintPolicy]
  current: "true"
