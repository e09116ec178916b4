# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [K8ssandraCluster.k8ssandra.io]
  ready:
    spec: {cassandra: {datacenters: [{metadata: {name: dc1}}]}}
    status:
      error: None
      observedGeneration: 2
      datacenters: {dc1: {cassandra: {cassandraOperatorProgress: Ready, conditions: [{type: Ready, status: "True"}]}}}
  alsoReady:
    - {status: {error: null, observedGeneration: null, datacenters: {dc1: {reaper: {progress: Running}}}}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {datacenters: {dc1: {cassandra: {cassandraOperatorProgress: Updating}}}}}
    - {spec: {cassandra: {datacenters: [{metadata: {name: dc1}}, {metadata: {name: dc2}}]}}}
    - {status: {datacenters: {dc0: {decommissionProgress: Decommissioning}}}}
    - {status: {datacenters: {dc1: {reaper: {progress: Deploying}}}}}
  paused:
    - {spec: {cassandra: {datacenters: [{metadata: {name: dc1}, stopped: true}]}}}
  broken:
    - {status: {error: secret not found}}
