# Sealed Secrets, checked against its API types at 86671a88.
- apiVersion: bitnami.com/v1alpha1
  kind: SealedSecret
  current: condition('Synced')
  follow: false
