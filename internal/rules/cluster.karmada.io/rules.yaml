# Karmada, checked against its API types at f8fdd02df.
- apiVersion: cluster.karmada.io/v1alpha1
  kind: Cluster
  current: condition('Ready')
  follow: false
