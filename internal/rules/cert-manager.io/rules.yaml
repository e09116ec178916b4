# cert-manager, checked against its API types and controllers at 2d0d7f7f7, which were also run.
- apiVersion: cert-manager.io/v1
  kind: Certificate
  # A Certificate stays Ready on its old key pair while a new one is issued.
  inProgress: condition('Issuing')
  current: condition('Ready')
  follow: false
  explainedBy: CertificateRequest.cert-manager.io

- apiVersion: cert-manager.io/v1
  kind: [Issuer, ClusterIssuer]
  current: condition('Ready')
  follow: false

- apiVersion: cert-manager.io/v1
  kind: CertificateRequest
  failed: condition('Denied') || condition('InvalidRequest') || condition('Ready=False,reason=Failed')
  # Only the message tells an issuer that does not exist from the usual wait for a signature.
  error: >-
    status.conditions.exists(c, c.type == 'Ready' && c.reason == 'Pending' &&
      c.message.matches('^Referenced "[A-Za-z]*" (not found|does not exist)'))
  current: condition('Ready')
  follow: false
  explainedBy: Order.acme.cert-manager.io
