# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [Subscription.operators.coreos.com]
  ready: {status: {state: AtLatestKnown, installedCSV: a, currentCSV: a}}
  alsoReady:
    - {status: {state: UpgradePending, currentCSV: b, conditions: [{type: InstallPlanPending, status: "True", reason: RequiresApproval}]}}
  changed:
    - {status: {currentCSV: b}}
  progress:
    - {status: {state: UpgradePending, installedCSV: null, conditions: [{type: InstallPlanPending, status: "True", reason: RequiresApproval}]}}
    - {status: {conditions: [{type: BundleUnpacking, status: "True"}]}}
  broken:
    - {status: {conditions: [{type: ResolutionFailed, status: "True"}]}}

- kinds: [ClusterServiceVersion.operators.coreos.com]
  ready: {status: {phase: Succeeded}}
  progress:
    - {status: {phase: Pending}}
    - {status: {phase: InstallReady}}
    - {status: {phase: Installing}}
    - {status: {phase: Replacing}}
  broken:
    - {status: {phase: Failed}}

- kinds: [InstallPlan.operators.coreos.com]
  ready: {status: {phase: Complete}}
  progress:
    - {status: {phase: Planning}}
    - {status: {phase: RequiresApproval}}
    - {status: {phase: Installing}}
  failed:
    - {status: {phase: Failed}}

- kinds: [CatalogSource.operators.coreos.com]
  ready: {status: {connectionState: {lastObservedState: READY}}}
  progress:
    - {status: {connectionState: {lastObservedState: CONNECTING}}}

- kinds: [OperatorGroup.operators.coreos.com]
  static: true
