# Kubeflow, checked against the API types and controllers of the training operator at v1.9.0, the MPI operator at caa3c47fc,
# Katib at 33c8ff4e5, and the notebook controllers at v1.10.0.

# An MPIJob that lost a pod to an eviction has Failed=True, and goes on.
- apiVersion: kubeflow.org/v1
  kind: [PyTorchJob, TFJob, XGBoostJob, PaddleJob, JAXJob, MXJob, MPIJob]
  failed: >-
    condition('Failed') && !condition('Succeeded') && (has(status.completionTime) || !condition('Failed,reason=MPIJobEvicted'))
  paused: "!condition('Succeeded') && (condition('Suspended') || spec.runPolicy.suspend)"
  current: condition('Succeeded')
  message: &newest status.conditions[size(status.conditions) - 1].message
  follow: false

# An experiment that used up its trials starts again when it is given more.
- apiVersion: kubeflow.org/v1beta1
  kind: Experiment
  stale: >-
    says(condition('Succeeded,reason=ExperimentMaxTrialsReached') && spec.resumePolicy in ['LongRunning', 'FromVolume'] &&
    spec.maxTrialCount > status.trials, 'it has not started its additional trials')
  failed: condition('Failed')
  current: condition('Succeeded')
  message: *newest
  follow: false

- apiVersion: kubeflow.org/v1
  kind: Notebook
  paused: says('kubeflow-resource-stopped' in metadata.annotations, 'it has the annotation that stops it')
  current: says(status.?readyReplicas.orValue(0) > 0, 'its pod is not ready')
  message: status.containerState.waiting.reason

- apiVersion: kubeflow.org/v1alpha1
  kind: PodDefault
  current: "true"
