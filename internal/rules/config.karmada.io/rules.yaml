# Karmada, checked against its API types at f8fdd02df.
- apiVersion: config.karmada.io/v1alpha1
  kind: [ResourceInterpreterCustomization, ResourceInterpreterWebhookConfiguration]
  current: "true"
