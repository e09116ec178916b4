# Emissary, checked against its API types and status writer at 3ebe0f468. No status has a generation.
# A Mapping gets a status only where AMBASSADOR_UPDATE_MAPPING_STATUS is set, which it is not by default.
- apiVersion: getambassador.io/v3alpha1
  kind: Mapping
  current: status.?state.orValue('Running') == 'Running'
  follow: false

# Emissary never moves a Host on from Initial. Edge Stack does as it gets a certificate, and retries after an Error.
- apiVersion: getambassador.io/v3alpha1
  kind: Host
  current: status.?state.orValue('Initial') in ['Ready', 'Initial']
  message: status.errorReason
  follow: false

- apiVersion: getambassador.io/v3alpha1
  kind:
    - AuthService
    - ConsulResolver
    - DevPortal
    - KubernetesEndpointResolver
    - KubernetesServiceResolver
    - Listener
    - LogService
    - Module
    - RateLimitService
    - TCPMapping
    - TLSContext
    - TracingService
  current: "true"
