# Contour, checked against its API types and status writers at 31c4bb38e.
# An object is invalid until its Secret, Service or parent exists, and a certificate can take minutes, so that stays pending.
- apiVersion: projectcontour.io/v1
  kind: [HTTPProxy, ExtensionService]
  current: condition('Valid')
  # The condition's own message only points to its list of errors.
  message: status.conditions.filter(c, c.type == 'Valid')[0].errors.map(e, e.message).join('; ')
  follow: false

# These have a status in their schema, which nothing writes.
- apiVersion: projectcontour.io/v1
  kind: [TLSCertificateDelegation, ContourConfiguration, ContourDeployment]
  current: "true"
