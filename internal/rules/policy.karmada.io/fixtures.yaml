# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds:
    - PropagationPolicy.policy.karmada.io
    - ClusterPropagationPolicy.policy.karmada.io
    - OverridePolicy.policy.karmada.io
    - ClusterOverridePolicy.policy.karmada.io
    - ClusterTaintPolicy.policy.karmada.io
  static: true
