# Istio's configuration, whose status has no readiness. Checked against istio.io/api at b8f8791d9.
- apiVersion: networking.istio.io/v1
  current: "true"

- apiVersion: security.istio.io/v1
  current: "true"

- apiVersion: telemetry.istio.io/v1
  current: "true"
