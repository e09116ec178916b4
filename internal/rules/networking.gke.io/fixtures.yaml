# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [ManagedCertificate.networking.gke.io]
  ready: {spec: {domains: [example.com]}, status: {certificateStatus: Active, domainStatus: [{domain: example.com,
    status: Active}]}}
  changed:
    - {spec: {domains: [example.com, www.example.com]}}
  progress:
    - {status: {certificateStatus: Provisioning, domainStatus: [{domain: example.com, status: FailedNotVisible}]}}
    - {status: {certificateStatus: null, domainStatus: []}}
  broken:
    - {status: {certificateStatus: ProvisioningFailed}}
    - {status: {certificateStatus: RenewalFailed}}
  failed:
    - {status: {certificateStatus: ProvisioningFailedPermanently, domainStatus: [{domain: example.com,
        status: FailedCaaForbidden}]}}
- kinds: [ServiceAttachment.networking.gke.io]
  ready: {status: {serviceAttachmentURL: "https://example.com/serviceAttachments/a"}}
  progress:
    - {status: {serviceAttachmentURL: null}}
- kinds: [FrontendConfig.networking.gke.io]
  static: true
