# Written from the API that openshift.go names, and model-labelled. rules_test.go describes the form.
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

- kinds: [DeploymentConfig.apps.openshift.io]
  ready: {spec: {replicas: 2}, status: {observedGeneration: 2, replicas: 2, availableReplicas: 2, conditions: [{type: Progressing, status: "True", reason: NewReplicationControllerAvailable}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: [{type: Progressing, status: "True", reason: ReplicationControllerUpdated}]}}
  broken:
    - {status: {conditions: [{type: Progressing, status: "False", reason: ProgressDeadlineExceeded}]}}

- kinds: [Route.route.openshift.io]
  ready: {status: {ingress: [{conditions: [{type: Admitted, status: "True"}]}]}}
  progress:
    - {status: {ingress: [{host: a}]}}
  broken:
    - {status: {ingress: [{conditions: [{type: Admitted, status: "False"}]}]}}

- kinds: [Build.build.openshift.io]
  ready: {status: {phase: Complete}}
  progress:
    - {status: {phase: New}}
    - {status: {phase: Pending}}
    - {status: {phase: Running}}
  failed:
    - {status: {phase: Failed}}
    - {status: {phase: Error}}
    - {status: {phase: Cancelled}}

- kinds: [OperatorGroup.operators.coreos.com, BuildConfig.build.openshift.io, ImageStream.image.openshift.io]
  static: true
