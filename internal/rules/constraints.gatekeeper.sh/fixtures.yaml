# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [K8sRequiredLabels.constraints.gatekeeper.sh]
  ready: {status: {byPod: [{observedGeneration: 2, enforced: true}]}}
  alsoReady:
    - {status: {totalViolations: 3}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {byPod: [{observedGeneration: 2, enforced: true}, {observedGeneration: 2}]}}
