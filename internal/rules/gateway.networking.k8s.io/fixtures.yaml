# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [GatewayClass.gateway.networking.k8s.io]
  ready: {status: {conditions: [{type: Accepted, status: "True", observedGeneration: 2}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: [{type: Accepted, status: "Unknown", reason: Pending}]}}
  broken:
    - {status: {conditions: [{type: Accepted, status: "False"}]}}

- kinds: [Gateway.gateway.networking.k8s.io, ListenerSet.gateway.networking.k8s.io]
  ready: {status: {conditions: [{type: Accepted, status: "True", observedGeneration: 2}, {type: Programmed, status: "True", observedGeneration: 2}], listeners: [{conditions: [{type: Programmed, status: "True", observedGeneration: 2}, {type: Conflicted, status: "False", observedGeneration: 2}]}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: [{type: Accepted, status: "True", observedGeneration: 2}, {type: Programmed, status: "False", observedGeneration: 2}]}}
  broken:
    - {status: {listeners: [{conditions: [{type: ResolvedRefs, status: "False", observedGeneration: 2}]}]}}
    - {status: {listeners: [{conditions: [{type: Conflicted, status: "True", observedGeneration: 2}]}]}}

- kinds: [HTTPRoute.gateway.networking.k8s.io, GRPCRoute.gateway.networking.k8s.io, TCPRoute.gateway.networking.k8s.io, TLSRoute.gateway.networking.k8s.io, UDPRoute.gateway.networking.k8s.io]
  ready: {spec: {parentRefs: [name: a]}, status: {parents: [{parentRef: {name: a}, controllerName: c, conditions: [{type: Accepted, status: "True", observedGeneration: 2}, {type: ResolvedRefs, status: "True", observedGeneration: 2}]}]}}
  alsoReady:
    - {status: {parents: [{parentRef: {name: a}, controllerName: c, conditions: [{type: Accepted, status: "True", observedGeneration: 2}]}, {parentRef: {name: other}, controllerName: c, conditions: [{type: Accepted, status: "False", observedGeneration: 2}]}]}}
  changed:
    - {metadata: {generation: 3}}
    - {spec: {parentRefs: [name: a, name: b]}}
  progress:
    - {status: {parents: [{parentRef: {name: other}, controllerName: c, conditions: [{type: Accepted, status: "True", observedGeneration: 2}]}]}}
    - {spec: {parentRefs: [{name: a, sectionName: tls}]}, status: {parents: [{parentRef: {name: a, sectionName: http}, controllerName: c, conditions: [{type: Accepted, status: "True", observedGeneration: 2}]}]}}
  broken:
    - {status: {parents: [{parentRef: {name: a}, controllerName: c, conditions: [{type: Accepted, status: "True", observedGeneration: 2}, {type: PartiallyInvalid, status: "True", observedGeneration: 2}]}]}}
    - {status: {parents: [{parentRef: {name: a}, controllerName: c, conditions: [{type: Accepted, status: "True", observedGeneration: 2}, {type: ResolvedRefs, status: "False", observedGeneration: 2}]}]}}

- kinds: [BackendTLSPolicy.gateway.networking.k8s.io]
  ready: {status: {ancestors: [{conditions: [{type: Accepted, status: "True", observedGeneration: 2}]}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {ancestors: [{controllerName: c}]}}
  broken:
    - {status: {ancestors: [{conditions: [{type: Accepted, status: "False", observedGeneration: 2}]}]}}

- kinds: [ReferenceGrant.gateway.networking.k8s.io]
  static: true
