# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [HTTPRoute.policy.linkerd.io]
  ready:
    spec: {parentRefs: [{group: core, kind: Service, name: web, port: 80}]}
    status:
      parents:
        - parentRef: {group: core, kind: Service, name: web, port: 80}
          conditions: [{type: Accepted, status: "True"}, {type: ResolvedRefs, status: "True"}]
  changed:
    - {spec: {parentRefs: [{group: policy.linkerd.io, kind: Server, name: api}]}}
  progress:
    - {status: {parents: [{parentRef: {name: web}, conditions: [{type: Accepted, status: "False", reason: NoMatchingParent}]}]}}
  broken:
    - status:
        parents:
          - parentRef: {name: web}
            conditions: [{type: Accepted, status: "True"}, {type: ResolvedRefs, status: "False", reason: BackendNotFound}]
- kinds: [EgressNetwork.policy.linkerd.io]
  ready: {status: {conditions: [{type: Accepted, status: "True", reason: Accepted}]}}
  progress:
    - {status: {conditions: [{type: Accepted, status: "False", reason: EgressReasonNetworkOverlap}]}}
- kinds: [HTTPLocalRateLimitPolicy.policy.linkerd.io]
  ready: {status: {conditions: [{type: Accepted, status: "True", reason: Accepted}]}}
  progress:
    - {status: {conditions: [{type: Accepted, status: "False", reason: NoMatchingTarget}]}}
- kinds:
    - Server.policy.linkerd.io
    - ServerAuthorization.policy.linkerd.io
    - AuthorizationPolicy.policy.linkerd.io
    - MeshTLSAuthentication.policy.linkerd.io
    - NetworkAuthentication.policy.linkerd.io
  static: true
