# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [EdgeApplication.apps.kubeedge.io]
  ready: {status: {workloadStatus: [{identifier: {kind: Deployment, name: web-east}, conditions: Available}]}}
  progress:
    - {status: {workloadStatus: [{identifier: {kind: Deployment, name: web-east}, conditions: Processing}]}}
