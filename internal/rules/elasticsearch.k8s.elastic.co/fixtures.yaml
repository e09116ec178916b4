# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [Elasticsearch.elasticsearch.k8s.elastic.co]
  ready: {spec: {version: 9.1.0, nodeSets: [count: 1, count: 2]}, status: {observedGeneration: 2, phase: Ready, health: green, availableNodes: 3, version: 9.1.0}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {phase: ApplyingChanges}}
    - {status: {availableNodes: 2}}
    - {status: {version: 9.0.0}}
  broken:
    - {status: {phase: Invalid}}
    - {status: {health: red}}
