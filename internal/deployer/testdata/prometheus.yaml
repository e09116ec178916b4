# Written from the API that prometheus.go names, and model-labelled. rules_test.go describes the form.
- kinds: [Prometheus.monitoring.coreos.com, PrometheusAgent.monitoring.coreos.com, Alertmanager.monitoring.coreos.com, ThanosRuler.monitoring.coreos.com]
  ready: {status: {replicas: 2, updatedReplicas: 2, conditions: [{type: Available, status: "True", observedGeneration: 2}, {type: Reconciled, status: "True", observedGeneration: 2}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {updatedReplicas: 1}}
    - {status: {conditions: [{type: Available, status: "Degraded", observedGeneration: 2}, {type: Reconciled, status: "True", observedGeneration: 2}]}}
  broken:
    - {status: {conditions: [{type: Available, status: "True", observedGeneration: 2}, {type: Reconciled, status: "False", observedGeneration: 2}]}}

- kinds: [ServiceMonitor.monitoring.coreos.com]
  static: true
