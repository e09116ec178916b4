# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds:
    - PyTorchJob.kubeflow.org
    - TFJob.kubeflow.org
    - XGBoostJob.kubeflow.org
    - PaddleJob.kubeflow.org
    - JAXJob.kubeflow.org
    - MXJob.kubeflow.org
    - MPIJob.kubeflow.org
  ready: {status: {conditions: [{type: Created, status: "True"}, {type: Succeeded, status: "True"}]}}
  progress: [{status: {conditions: [{type: Created, status: "True"}, {type: Running, status: "True"}]}}]
  paused:
    - {spec: {runPolicy: {suspend: true}}, status: {conditions: [{type: Created, status: "True"}]}}
    - {status: {conditions: [{type: Suspended, status: "True"}]}}
  broken: [{status: {conditions: [{type: Failed, status: "True", reason: MPIJobEvicted, message: 1/2 workers are evicted}]}}]
  failed: [{status: {conditions: [{type: Failed, status: "True", message: 1 Worker replica(s) failed}]}}]
- kinds: [Experiment.kubeflow.org]
  ready:
    spec: {maxTrialCount: 3, resumePolicy: LongRunning}
    status: {trials: 3, conditions: [{type: Succeeded, status: "True", reason: ExperimentMaxTrialsReached}]}
  changed: [{spec: {maxTrialCount: 6}}]
  progress: [{status: {conditions: [{type: Running, status: "True"}]}}]
  failed: [{status: {conditions: [{type: Failed, status: "True", reason: ExperimentFailed, message: Suggestion has failed}]}}]
- kinds: [Notebook.kubeflow.org]
  ready: {status: {readyReplicas: 1}}
  progress: [{status: {readyReplicas: 0, containerState: {waiting: {reason: ContainerCreating}}}}]
  paused: [{metadata: {annotations: {kubeflow-resource-stopped: "2026-01-01T00:00:00Z"}}}]
- kinds: [PodDefault.kubeflow.org]
  static: true
