# The Secrets Store CSI driver, whose classes are only configuration.
- apiVersion: secrets-store.csi.x-k8s.io/v1
  kind: SecretProviderClass
  current: "true"
