# The managed resources of Crossplane's community providers, checked against the reconciler that they share in
# crossplane-runtime at 4e7ed235, and against the conditions of upjet at dbfccb4.
- apiVersion: "*.crossplane.io/v1beta1"
  # Synced is also False while another resource that this one refers to is still being made, so it ends no wait.
  # A few of Crossplane's own kinds have another condition in place of Ready.
  paused: isPaused()
  current: >-
    (reports('Ready') ? condition('Ready') : condition('Healthy') || condition('Established') || condition('Succeeded')) &&
    (!reports('Synced') || condition('Synced')) &&
    !condition('LastAsyncOperation=False') && !condition('AsyncOperation=False')
  follow: false

- apiVersion: "*.crossplane.io/v1beta1"
  kind: [ProviderConfig, ClusterProviderConfig, ProviderConfigUsage, StoreConfig]
  # The status counts its users, and has a Ready condition only where a provider checks the credentials.
  current: "!condition('Ready=False')"
  follow: false
