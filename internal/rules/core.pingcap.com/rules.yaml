# Version 2 of the TiDB operator, checked against its API types and controllers at 42684baa3.
- apiVersion: core.pingcap.com/v1alpha1
  kind: "*Group"
  paused: condition('Suspended')
  current: condition('Ready') && condition('Synced')
# Available is about the TiDB servers alone, so a cluster that has none never gets it.
- apiVersion: core.pingcap.com/v1alpha1
  kind: Cluster
  paused: spec.paused == true || condition('Suspended')
  current: >-
    condition('Available') ||
    says(status.id != '' && !status.components.exists(c, c.kind == 'TiDB'), 'its components are not running yet')
