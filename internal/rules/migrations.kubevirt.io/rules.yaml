# KubeVirt, checked against its API types at d923fdb81.
- apiVersion: migrations.kubevirt.io/v1alpha1
  kind: MigrationPolicy
  current: "true"
