# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [PipelineRun.tekton.dev, TaskRun.tekton.dev]
  ready: {status: {conditions: [{type: Succeeded, status: "True"}]}}
  progress:
    - {status: {conditions: [{type: Succeeded, status: "Unknown"}]}}
  failed:
    - {status: {conditions: [{type: Succeeded, status: "False"}]}}

- kinds: [Pipeline.tekton.dev, Task.tekton.dev]
  static: true
