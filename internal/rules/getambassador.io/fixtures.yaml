# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [Mapping.getambassador.io]
  needsNoStatus: true
  ready: {status: {state: Running}}
  progress:
    - {status: {state: Inactive, reason: resolver consul is unknown}}
- kinds: [Host.getambassador.io]
  needsNoStatus: true
  ready: {status: {state: Ready}}
  progress:
    - {status: {state: Pending, phasePending: ACMECertificateChallenge}}
  broken:
    - {status: {state: Error, errorReason: the ACME challenge failed}}
- kinds:
    - AuthService.getambassador.io
    - ConsulResolver.getambassador.io
    - DevPortal.getambassador.io
    - KubernetesEndpointResolver.getambassador.io
    - KubernetesServiceResolver.getambassador.io
    - Listener.getambassador.io
    - LogService.getambassador.io
    - Module.getambassador.io
    - RateLimitService.getambassador.io
    - TCPMapping.getambassador.io
    - TLSContext.getambassador.io
    - TracingService.getambassador.io
  static: true
