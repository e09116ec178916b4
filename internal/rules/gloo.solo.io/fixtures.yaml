# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [Upstream.gloo.solo.io, UpstreamGroup.gloo.solo.io, Proxy.gloo.solo.io]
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
- kinds: [Settings.gloo.solo.io]
  static: true
