# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [VirtualMachinePool.pool.kubevirt.io]
  ready: {spec: {replicas: 2}, status: {replicas: 2, readyReplicas: 2}}
  progress: [{status: {readyReplicas: null}}, {status: {replicas: 3}}]
  paused: [{spec: {paused: true}}]
  broken: [{status: {conditions: [{type: ReplicaFailure, status: "True"}]}}]
