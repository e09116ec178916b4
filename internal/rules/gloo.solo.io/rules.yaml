# Gloo, checked against its CRDs and reporters at 8d57572e5, and solo-kit at 0860a88b. No status has a generation.
# Each installation reports under its namespace. Older releases write one flat status, and a number for the state: 1 is Accepted.
# A missing Secret or Upstream gives Rejected or Warning until it appears, so both stay pending.
- apiVersion: gloo.solo.io/v1
  kind: [Upstream, UpstreamGroup, Proxy]
  current: >-
    says(size(status.?statuses.orValue({})) > 0 ? status.statuses.all(n, status.statuses[n].state in ['Accepted', 1]) :
    status.state in ['Accepted', 1], 'Gloo has not accepted it')
  message: >-
    size(status.?statuses.orValue({})) > 0 ?
    status.statuses.map(n, status.statuses[n].?reason.orValue('')).filter(r, r != '').join('; ') : status.reason
  follow: false

- apiVersion: gloo.solo.io/v1
  kind: Settings
  current: "true"
