# Tekton Pipelines, checked against its API types at 3ee1745ae.
- apiVersion: tekton.dev/v1
  kind: [PipelineRun, TaskRun]
  failed: condition('Succeeded=False')
  current: condition('Succeeded')
  # Its controller retries its pods.
  follow: false

- apiVersion: tekton.dev/v1
  kind: [Pipeline, Task]
  current: "true"
