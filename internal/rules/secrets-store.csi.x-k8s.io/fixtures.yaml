# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [SecretProviderClass.secrets-store.csi.x-k8s.io]
  static: true
