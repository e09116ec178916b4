# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [NodeUpgradeJob.operations.kubeedge.io, ImagePrePullJob.operations.kubeedge.io, ConfigUpdateJob.operations.kubeedge.io]
  ready: {status: {phase: Completed}}
  alsoReady:
    - {status: {phase: null, state: Successful}}
    - {status: {phase: null, state: completed, status: [{history: {result: upgrade_success}}]}}
  progress: [{status: {phase: InProgress}}]
  failed: [{status: {phase: Failure}}, {status: {phase: null, state: Failed}}]
