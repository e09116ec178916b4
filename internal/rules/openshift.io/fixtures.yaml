# Written by a model from the source that rules.yaml names, and model-labelled.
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

- kinds: [BuildConfig.build.openshift.io, ImageStream.image.openshift.io]
  static: true
