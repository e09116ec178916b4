# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [Bucket.s3.services.k8s.aws]
  ready: {status: {conditions: [{type: ACK.ResourceSynced, status: "True"}]}}
  progress:
    - {status: {conditions: [{type: ACK.ResourceSynced, status: "False"}]}}
    - {status: {conditions: [{type: ACK.ReferencesResolved, status: "True"}]}}
  broken:
    - {status: {conditions: [{type: ACK.ResourceSynced, status: "True"}, {type: ACK.Recoverable, status: "True"}]}}
  mayClear:
    - {status: {conditions: [{type: ACK.ResourceSynced, status: "False"}, {type: ACK.Terminal, status: "True"}]}}
