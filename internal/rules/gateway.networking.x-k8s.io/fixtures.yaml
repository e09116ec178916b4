# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [XListenerSet.gateway.networking.x-k8s.io]
  ready: {status: {conditions: [{type: Accepted, status: "True", observedGeneration: 2}, {type: Programmed, status: "True", observedGeneration: 2}], listeners: [{conditions: [{type: Programmed, status: "True", observedGeneration: 2}, {type: Conflicted, status: "False", observedGeneration: 2}]}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: [{type: Accepted, status: "True", observedGeneration: 2}, {type: Programmed, status: "False", observedGeneration: 2}]}}
  broken:
    - {status: {listeners: [{conditions: [{type: ResolvedRefs, status: "False", observedGeneration: 2}]}]}}
    - {status: {listeners: [{conditions: [{type: Conflicted, status: "True", observedGeneration: 2}]}]}}
