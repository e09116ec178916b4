# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [Application.core.oam.dev]
  ready:
    status:
      observedGeneration: 2
      status: running
      conditions: [{type: Parsed, status: "True"}, {type: Ready, status: "True"}]
      workflow: {appRevision: v1}
      services: [{name: web, healthy: true}]
  alsoReady: [{metadata: {annotations: {app.oam.dev/publishVersion: v1}}}]
  changed: [{metadata: {generation: 3}}, {metadata: {annotations: {app.oam.dev/publishVersion: v2}}}]
  progress:
    - {status: {status: runningWorkflow}}
    - {status: {status: unhealthy, services: [{name: web, healthy: false, message: "Ready:0/1"}]}}
    - {status: {services: [{name: web, healthy: false}]}}
    - {status: {conditions: [{type: Ready, status: "False", reason: Deleting}]}}
  paused: [{status: {status: workflowSuspending}}]
  mayClear:
    - {status: {status: workflowFailed, workflow: {steps: [{name: deploy, phase: failed, message: exceeded quota}]}}}
    - {status: {status: workflowTerminated}}
    - {status: {status: rendering, conditions: [{type: Parsed, status: "False", message: definition not found}]}}
- kinds:
    - ComponentDefinition.core.oam.dev
    - TraitDefinition.core.oam.dev
    - PolicyDefinition.core.oam.dev
    - WorkflowStepDefinition.core.oam.dev
  ready: {status: {configMapRef: schema-web, latestRevision: {name: web-v1}, conditions: [{type: Synced, status: "True"}]}}
  progress: [{status: {configMapRef: null, conditions: null}}]
  broken: [{status: {configMapRef: null, conditions: [{type: Synced, status: "False", message: cannot store capability}]}}]
- kinds: [WorkloadDefinition.core.oam.dev, Policy.core.oam.dev, Workflow.core.oam.dev]
  static: true
