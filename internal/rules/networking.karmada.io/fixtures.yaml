# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [MultiClusterService.networking.karmada.io]
  ready: {spec: {types: [CrossCluster]}, status: {conditions: [{type: ServiceApplied, status: "True"}]}}
  progress: [{spec: {types: [CrossCluster, LoadBalancer]}}]
  broken: [{status: {conditions: [{type: ServiceApplied, status: "False", reason: ServiceAppliedFailed}]}}]
