# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [CassandraTask.control.k8ssandra.io, K8ssandraTask.control.k8ssandra.io]
  ready: {status: {succeeded: 3, conditions: [{type: Complete, status: "True"}]}}
  progress:
    - {status: {conditions: [{type: Running, status: "True"}]}}
  failed:
    - {status: {conditions: [{type: Complete, status: "True"}, {type: Failed, status: "True",
        message: 1 pods failed during processing}]}}
    - {status: {succeeded: 2, failed: 1}}
