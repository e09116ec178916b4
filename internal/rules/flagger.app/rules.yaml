# Flagger, checked against its API types at release 1.36.1. A Canary is judged in internal/deployer.
- apiVersion: flagger.app/v1beta1
  kind: [MetricTemplate, AlertProvider]
  current: "true"
