# cert-manager's ACME kinds, checked against their API types at 2d0d7f7f7.
- apiVersion: acme.cert-manager.io/v1
  kind: Order
  failed: status.state in ['invalid', 'expired', 'errored']
  # The state "ready" means ready to be finalized.
  current: status.state == 'valid'
  follow: false
  explainedBy: Challenge.acme.cert-manager.io

- apiVersion: acme.cert-manager.io/v1
  kind: Challenge
  failed: status.state in ['invalid', 'expired', 'errored']
  current: status.state == 'valid'
  follow: false
