# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds:
    - BackendTrafficPolicy.gateway.envoyproxy.io
    - ClientTrafficPolicy.gateway.envoyproxy.io
    - EnvoyExtensionPolicy.gateway.envoyproxy.io
    - SecurityPolicy.gateway.envoyproxy.io
  ready:
    status:
      ancestors: [{ancestorRef: {name: eg}, conditions: [{type: Accepted, status: "True", observedGeneration: 2}]}]
  alsoReady:
    - {status: {ancestors: null, conditions: [{type: Accepted, status: "True", observedGeneration: 2}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {ancestors: []}}
  broken:
    - status:
        ancestors:
          - ancestorRef: {name: eg}
            conditions: [{type: Accepted, status: "False", reason: Invalid, message: secret not found, observedGeneration: 2}]
- kinds: [EnvoyPatchPolicy.gateway.envoyproxy.io]
  ready:
    status:
      ancestors:
        - ancestorRef: {name: eg}
          conditions: [{type: Accepted, status: "True", observedGeneration: 2}, {type: Programmed, status: "True"}]
  alsoReady:
    - {status: {ancestors: null, conditions: [{type: Accepted, status: "True"}, {type: Programmed, status: "True"}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {ancestors: [{ancestorRef: {name: eg}, conditions: [{type: Accepted, status: "True", observedGeneration: 2}]}]}}
  broken:
    - status:
        ancestors:
          - ancestorRef: {name: eg}
            conditions:
              - {type: Accepted, status: "True", observedGeneration: 2}
              - {type: Programmed, status: "False", reason: ResourceNotFound, message: Unable to find xds resources}
- kinds: [Backend.gateway.envoyproxy.io]
  needsNoStatus: true
  ready: {status: {conditions: [{type: Accepted, status: "True", observedGeneration: 2}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: [{type: Invalid, status: "False", reason: Accepted, observedGeneration: 1}]}}
  broken:
    - {status: {conditions: [{type: Invalid, status: "False", message: The Backend was not accepted, observedGeneration: 2}]}}
- kinds: [EnvoyProxy.gateway.envoyproxy.io]
  needsNoStatus: true
  ready:
    status:
      ancestors: [{ancestorRef: {name: eg}, conditions: [{type: Accepted, status: "True", observedGeneration: 2}]}]
  progress:
    - {metadata: {generation: 3}}
  broken:
    - status:
        ancestors: [{ancestorRef: {name: eg}, conditions: [{type: Accepted, status: "False", reason: InvalidParameters}]}]
- kinds: [HTTPRouteFilter.gateway.envoyproxy.io]
  static: true
