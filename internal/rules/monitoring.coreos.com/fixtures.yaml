# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [Prometheus.monitoring.coreos.com, PrometheusAgent.monitoring.coreos.com, Alertmanager.monitoring.coreos.com, ThanosRuler.monitoring.coreos.com]
  ready: {status: {replicas: 2, updatedReplicas: 2, conditions: [{type: Available, status: "True", observedGeneration: 2}, {type: Reconciled, status: "True", observedGeneration: 2}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {updatedReplicas: 1}}
    - {status: {conditions: [{type: Available, status: "Degraded", observedGeneration: 2}, {type: Reconciled, status: "True", observedGeneration: 2}]}}
  mayClear:
    - {status: {conditions: [{type: Available, status: "True", observedGeneration: 2}, {type: Reconciled, status: "False", observedGeneration: 2}]}}

- kinds: [ServiceMonitor.monitoring.coreos.com]
  static: true
