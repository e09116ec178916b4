# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [CassandraDatacenter.cassandra.datastax.com]
  ready: {status: {observedGeneration: 2, cassandraOperatorProgress: Ready, conditions: [{type: Ready, status: "True"}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {cassandraOperatorProgress: Updating}}
    - {status: {conditions: [{type: Ready, status: "False"}]}}
  paused:
    - {spec: {stopped: true}}
  broken:
    - {status: {conditions: [{type: Ready, status: "True"}, {type: Valid, status: "False", reason: pvcResizeFailed}]}}
