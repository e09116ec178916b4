# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [SQLInstance.sql.cnrm.cloud.google.com, IAMPolicyMember.iam.cnrm.cloud.google.com]
  ready: {status: {observedGeneration: 2, conditions: [{type: Ready, status: "True", reason: UpToDate}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: [{type: Ready, status: "False", reason: Updating, message: "Update in progress"}]}}
    - {status: {conditions: [{type: Ready, status: "False", reason: DependencyNotReady}]}}
  broken:
    - {status: {conditions: [{type: Ready, status: "False", reason: UpdateFailed,
        message: "Update call failed: permission denied"}]}}
  mayClear:
    - {status: {conditions: [{type: Ready, status: "False", reason: DependencyInvalid}]}}
    - {status: {conditions: [{type: Ready, status: "False", reason: ManagementConflict}]}}
- kinds: [ConfigConnector.core.cnrm.cloud.google.com, ConfigConnectorContext.core.cnrm.cloud.google.com,
    ControllerResource.customize.core.cnrm.cloud.google.com, NamespacedControllerResource.customize.core.cnrm.cloud.google.com,
    ControllerReconciler.customize.core.cnrm.cloud.google.com,
    NamespacedControllerReconciler.customize.core.cnrm.cloud.google.com,
    MutatingWebhookConfigurationCustomization.customize.core.cnrm.cloud.google.com,
    ValidatingWebhookConfigurationCustomization.customize.core.cnrm.cloud.google.com]
  ready: {status: {healthy: true, observedGeneration: 2}}
  alsoReady:
    - {status: {observedGeneration: null}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {healthy: false, errors: [error during reconciliation]}}
