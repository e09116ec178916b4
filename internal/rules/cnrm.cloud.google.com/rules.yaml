# Config Connector and its operator, checked against their CRDs and controllers at cdb85ecf1.

# UpdateFailed is no error: it is also the reason while an API is being enabled or a permission has not taken effect yet.
- apiVersion: "*.cnrm.cloud.google.com/v1beta1"
  error: condition('Ready=False,reason=DependencyInvalid') || condition('Ready=False,reason=ManagementConflict')
  current: condition('Ready')
  follow: false

- apiVersion: core.cnrm.cloud.google.com/v1beta1
  kind: [ConfigConnector, ConfigConnectorContext]
  current: status.healthy == true
  message: status.errors.join('; ')
  follow: false

- apiVersion: customize.core.cnrm.cloud.google.com/v1beta1
  kind: [ControllerResource, NamespacedControllerResource, ControllerReconciler, NamespacedControllerReconciler,
    MutatingWebhookConfigurationCustomization, ValidatingWebhookConfigurationCustomization]
  # Some of these kinds leave observedGeneration at its default of 0.
  ignoreGeneration: true
  stale: >-
    says(status.observedGeneration > 0 && status.observedGeneration < metadata.generation, 'its status is of an earlier spec')
  current: status.healthy == true
  message: status.errors.join('; ')
  follow: false
