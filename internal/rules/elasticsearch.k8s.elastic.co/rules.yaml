# Elasticsearch, checked against the API types of Elastic's operator at 7b93383d8.
- apiVersion: elasticsearch.k8s.elastic.co/v1
  kind: Elasticsearch
  inProgress: spec.version != status.version
  current: >-
    status.phase == 'Ready' && status.health == 'green' &&
    status.?availableNodes.orValue(0) >= sum(spec.?nodeSets.orValue([]).map(set, set.?count.orValue(0)))
