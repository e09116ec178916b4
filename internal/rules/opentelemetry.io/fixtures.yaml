# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [OpenTelemetryCollector.opentelemetry.io]
  ready: {spec: {mode: deployment, replicas: 2}, status: {version: 0.150.0, observedGeneration: 2, scale: {replicas: 2,
    statusReplicas: 2/2}, conditions: [{type: Ready, status: "True", reason: Reconciled, observedGeneration: 2}]}}
  alsoReady:
    - {status: {observedGeneration: null, conditions: null}}
    - {status: {observedGeneration: null, conditions: null, scale: {statusReplicas: null}}}
    - {spec: {mode: sidecar}, status: {scale: null}}
    - {spec: {replicas: 0}, status: {scale: {replicas: null, statusReplicas: 0/0}}}
    - {spec: {mode: daemonset}, status: {scale: {replicas: null, statusReplicas: 0/0}}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {scale: {statusReplicas: 1/2}}}
    - {status: {scale: {replicas: null, statusReplicas: 0/0}}}
    - {status: {conditions: [{type: Ready, status: "False", reason: StatusUpdateFailed,
        message: "Failed to update status fields", observedGeneration: 2}]}}
  paused:
    - {spec: {managementState: unmanaged}}
  mayClear:
    - {status: {conditions: [{type: Ready, status: "False", reason: ReconcileError,
        message: "failed to create objects for otel", observedGeneration: 2}]}}
- kinds: [ClusterObservability.opentelemetry.io]
  ready: {status: {phase: Ready, observedGeneration: 2, conditions: [{type: Ready, status: "True"}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {phase: Pending, message: Some components are not ready, conditions: [{type: Configured, status: "True"}]}}
  mayClear:
    - {status: {phase: Conflicted, conditions: [{type: Conflicted, status: "True",
        message: "Multiple ClusterObservability resources exist in cluster"}]}}
- kinds: [Instrumentation.opentelemetry.io]
  static: true
