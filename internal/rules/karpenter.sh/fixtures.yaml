# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [NodeClaim.karpenter.sh, NodePool.karpenter.sh]
  ready: {status: {conditions: [{type: Ready, status: "True", observedGeneration: 2}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: [{type: Ready, status: "Unknown"}]}}
    - {status: {conditions: [{type: Ready, status: "True"}, {type: DisruptionReason, status: "True"}]}}
  broken:
    - {status: {conditions: [{type: Ready, status: "False"}]}}
