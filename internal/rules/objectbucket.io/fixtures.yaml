# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [ObjectBucketClaim.objectbucket.io]
  ready: {status: {phase: Bound}}
  progress:
    - {status: {phase: Pending}}
