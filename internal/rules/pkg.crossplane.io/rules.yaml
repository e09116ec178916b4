# Crossplane's packages, checked against its API types and package manager at 2d040d2da.
- apiVersion: pkg.crossplane.io/v1
  kind: [Provider, Configuration, Function]
  stale: spec.package != status.currentIdentifier && status.currentIdentifier != ''
  paused: isPaused()
  current: condition('Installed') && condition('Healthy')

- apiVersion: pkg.crossplane.io/v1
  kind: [ProviderRevision, ConfigurationRevision, FunctionRevision]
  paused: isPaused()
  current: (condition('Healthy') || condition('RevisionHealthy')) && (!reports('RuntimeHealthy') || condition('RuntimeHealthy'))

- apiVersion: pkg.crossplane.io/v1beta1
  kind: [DeploymentRuntimeConfig, ControllerConfig, ImageConfig, Lock]
  current: "true"
