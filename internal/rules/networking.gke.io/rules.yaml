# GKE, checked against gke-managed-certs at 3498c2a06 and the API types of ingress-gce at acbcf5d66.

# Google goes on trying after ProvisioningFailed, and while a domain is FailedNotVisible. A new certificate replaces the old
# one when the domains change.
- apiVersion: networking.gke.io/v1
  kind: ManagedCertificate
  stale: >-
    says(size(status.domainStatus) > 0 && !sets.equivalent(spec.domains, status.domainStatus.map(d, d.domain)),
      'its certificate is for other domains')
  failed: status.certificateStatus == 'ProvisioningFailedPermanently'
  current: status.certificateStatus == 'Active'
  message: status.domainStatus.filter(d, d.status != 'Active').map(d, d.domain + ' is ' + d.status).join(', ')
  follow: false

- apiVersion: networking.gke.io/v1
  kind: ServiceAttachment
  current: says(has(status.serviceAttachmentURL), 'it has not been created in Google Cloud yet')
  follow: false

- apiVersion: networking.gke.io/v1beta1
  kind: FrontendConfig
  current: "true"
  follow: false
