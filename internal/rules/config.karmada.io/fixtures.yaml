# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [ResourceInterpreterCustomization.config.karmada.io, ResourceInterpreterWebhookConfiguration.config.karmada.io]
  static: true
