# The Operator Lifecycle Manager, checked against its API types at 3048ccd.
- apiVersion: operators.coreos.com/v1alpha1
  kind: Subscription
  inProgress: >-
    condition('ResolutionFailed') || condition('InstallPlanFailed') ||
    condition('BundleUnpackFailed') || condition('BundleUnpacking')
  # With manual approval, an upgrade that awaits it is the steady state of an installed operator.
  current: >-
    status.installedCSV != '' && (
      status.state == 'AtLatestKnown' && (!has(status.currentCSV) || status.currentCSV == status.installedCSV) ||
      condition('InstallPlanPending,reason=RequiresApproval'))

- apiVersion: operators.coreos.com/v1alpha1
  kind: ClusterServiceVersion
  # The phase Failed is not final. OLM leaves it again when its cause has gone.
  current: status.phase == 'Succeeded'

- apiVersion: operators.coreos.com/v1alpha1
  kind: InstallPlan
  failed: status.phase == 'Failed'
  current: status.phase == 'Complete'
  follow: false

- apiVersion: operators.coreos.com/v1alpha1
  kind: CatalogSource
  current: status.connectionState.lastObservedState == 'READY'

- apiVersion: operators.coreos.com/v1
  kind: OperatorGroup
  current: "true"
