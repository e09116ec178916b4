# The managed resources of Upbound's providers for Crossplane, checked against the reconciler that they share in
# crossplane-runtime at 4e7ed235, and against the conditions of upjet at dbfccb4.
- apiVersion: "*.upbound.io/v1beta1"
  # Synced is also False while another resource that this one refers to is still being made, so it ends no wait.
  paused: isPaused()
  current: >-
    condition('Ready') && (!reports('Synced') || condition('Synced')) &&
    !condition('LastAsyncOperation=False') && !condition('AsyncOperation=False')
  follow: false

- apiVersion: "*.upbound.io/v1beta1"
  kind: [ProviderConfig, ClusterProviderConfig, ProviderConfigUsage, StoreConfig]
  # The status counts its users, and has a Ready condition only where a provider checks the credentials.
  current: "!condition('Ready=False')"
  follow: false
