# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [SealedSecret.bitnami.com]
  ready: {status: {observedGeneration: 2, conditions: [{type: Synced, status: "True"}]}}
  progress:
    - {status: {conditions: [{type: Synced, status: "Unknown"}]}}
  broken:
    - {status: {conditions: [{type: Synced, status: "False", reason: Error}]}}
  changed:
    - {metadata: {generation: 3}}
