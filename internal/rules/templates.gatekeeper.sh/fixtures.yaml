# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [ConstraintTemplate.templates.gatekeeper.sh]
  ready: {status: {created: true, byPod: [{observedGeneration: 2}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {created: false}}
  broken:
    - {status: {byPod: [{observedGeneration: 2, errors: [message: rego_parse_error]}]}}
