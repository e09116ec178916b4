# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds:
    - ValidatingPolicy.policies.kyverno.io
    - MutatingPolicy.policies.kyverno.io
    - GeneratingPolicy.policies.kyverno.io
    - ImageValidatingPolicy.policies.kyverno.io
    - NamespacedValidatingPolicy.policies.kyverno.io
    - NamespacedMutatingPolicy.policies.kyverno.io
    - NamespacedImageValidatingPolicy.policies.kyverno.io
  ready: {status: {conditionStatus: {ready: true, conditions: [{type: WebhookConfigured, status: "True"}]}}}
  progress:
    - status:
        conditionStatus:
          ready: false
          conditions: [{type: WebhookConfigured, status: "False", message: Policy is not configured in the webhook.}]
- kinds:
    - DeletingPolicy.policies.kyverno.io
    - NamespacedDeletingPolicy.policies.kyverno.io
    - PolicyException.policies.kyverno.io
  static: true
- kinds: [NamespacedGeneratingPolicy.policies.kyverno.io]
  needsNoStatus: true
  ready: {status: {conditionStatus: {ready: true}}}
  progress:
    - {status: {conditionStatus: {ready: false}}}
