# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [VirtualService.gateway.solo.io, RouteTable.gateway.solo.io, Gateway.gateway.solo.io]
  ready: {status: {statuses: {gloo-system: {state: Accepted, reportedBy: gloo}}}}
  alsoReady:
    - {status: {statuses: {gloo-system: {state: 1}}}}
    - {status: {statuses: null, state: 1, reported_by: gloo}}
  progress:
    - {status: {statuses: {gloo-system: null}}}
    - {status: {statuses: {gloo-system: {state: null}}}}
    - {status: {statuses: null, state: 0}}
  broken:
    - {status: {statuses: {gloo-system: {state: Warning, reason: "warning: upstream not found"}}}}
    - {status: {statuses: {gloo-canary: {state: Rejected, reason: secret not found}}}}
    - {status: {statuses: null, state: 2, reason: secret not found}}
- kinds:
    - RouteOption.gateway.solo.io
    - VirtualHostOption.gateway.solo.io
    - ListenerOption.gateway.solo.io
    - HttpListenerOption.gateway.solo.io
    - MatchableHttpGateway.gateway.solo.io
    - MatchableTcpGateway.gateway.solo.io
  needsNoStatus: true
  ready: {status: {statuses: {gloo-system: {state: Accepted}}}}
  alsoReady:
    - {status: {statuses: {gloo-system: null}}}
  progress:
    - {status: {statuses: {gloo-system: {state: null, reportedBy: gloo}}}}
  broken:
    - {status: {statuses: {gloo-system: {state: Rejected, reason: secret not found}}}}
