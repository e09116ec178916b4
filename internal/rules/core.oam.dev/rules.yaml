# KubeVela, checked against its API types and controllers at 5a44b5f10.

# A new publishVersion runs the workflow again, with no new generation.
# The phase workflowFailed is also given when the steps cannot be generated, which is retried.
- apiVersion: core.oam.dev/v1beta1
  kind: Application
  stale: >-
    says(metadata.annotations['app.oam.dev/publishVersion'] != '' && status.status in ['running', 'workflowFailed'] &&
    status.workflow.appRevision != metadata.annotations['app.oam.dev/publishVersion'],
    'its workflow is of an earlier publishVersion')
  error: status.status in ['workflowFailed', 'workflowTerminated'] || condition('Parsed=False')
  paused: status.status == 'workflowSuspending'
  current: >-
    status.status == 'running' && !condition('Ready=False') &&
    says(status.?services.orValue([]).all(s, s.healthy), 'not all of its components are healthy')
  message: >-
    (status.?workflow.?steps.orValue([]).filter(s, s.?phase.orValue('') == 'failed' && has(s.message)) +
    status.?services.orValue([]).filter(s, !s.healthy && has(s.message))).map(s, s.name + ': ' + s.message).join('; ')
  follow: false

# Synced=False is not cleared once a definition has its ConfigMap, so it decides nothing.
- apiVersion: core.oam.dev/v1beta1
  kind: [ComponentDefinition, TraitDefinition, PolicyDefinition, WorkflowStepDefinition]
  current: says(has(status.configMapRef), 'its schema is not stored yet')
  message: status.conditions.filter(c, c.status == 'False').map(c, c.message).join('; ')
  follow: false

- apiVersion: core.oam.dev/v1beta1
  kind: [WorkloadDefinition, Policy, Workflow]
  current: "true"
