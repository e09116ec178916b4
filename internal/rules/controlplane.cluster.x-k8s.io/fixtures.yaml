# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [KubeadmControlPlane.controlplane.cluster.x-k8s.io]
  ready: {spec: {replicas: 3, version: v1.34.0}, status: {observedGeneration: 2, version: v1.34.0, replicas: 3, readyReplicas: 3, updatedReplicas: 3, conditions: [{type: Ready, status: "True"}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {version: v1.33.0}}
    - {status: {replicas: 4}}
  broken:
    - {status: {conditions: [{type: Available, status: "False"}]}}
