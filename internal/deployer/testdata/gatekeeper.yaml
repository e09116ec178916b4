# Written from the API that gatekeeper.go names, and model-labelled. rules_test.go describes the form.
- kinds: [ConstraintTemplate.templates.gatekeeper.sh]
  ready: {status: {created: true, byPod: [{observedGeneration: 2}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {created: false}}
  broken:
    - {status: {byPod: [{observedGeneration: 2, errors: [message: rego_parse_error]}]}}

- kinds: [K8sRequiredLabels.constraints.gatekeeper.sh]
  ready: {status: {byPod: [{observedGeneration: 2, enforced: true}]}}
  alsoReady:
    - {status: {totalViolations: 3}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {byPod: [{observedGeneration: 2, enforced: true}, {observedGeneration: 2}]}}
