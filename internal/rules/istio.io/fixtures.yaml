# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [VirtualService.networking.istio.io, AuthorizationPolicy.security.istio.io, Telemetry.telemetry.istio.io]
  static: true
