# The Prometheus operator, checked against the API types and controllers of release 0.93.0, which was also run.
- apiVersion: monitoring.coreos.com/v1
  kind: [Prometheus, PrometheusAgent, Alertmanager, ThanosRuler]
  error: condition('Reconciled=False')
  paused: isPaused()
  # Available is Degraded while only some pods are ready, and stays True on the old pods of an update.
  current: >-
    condition('Available') && condition('Reconciled') &&
    (!has(status.updatedReplicas) || status.updatedReplicas == status.?replicas.orValue(0))
  # The operator forgets its last error whenever it tries a spec, so one that it rejects is Reconciled for an instant.
  settle: 2s

- apiVersion: monitoring.coreos.com/v1
  current: "true"
