# Argo Workflows and Argo Events, checked against their API types at f016ad89eb and 6478ece49. The kinds of Argo CD and
# Argo Rollouts that carry a change are judged in internal/deployer.
- apiVersion: argoproj.io/v1alpha1
  kind: Workflow
  failed: status.phase in ['Failed', 'Error']
  paused: isPaused()
  current: status.phase == 'Succeeded'
  # A Workflow retries its own steps, so their pods say nothing of its result.
  follow: false

- apiVersion: argoproj.io/v1alpha1
  kind: CronWorkflow
  current: "!condition('SpecError') && !condition('SubmissionError')"
  follow: false

- apiVersion: argoproj.io/v1alpha1
  kind: EventBus
  current: condition('Configured') && condition('Deployed')

- apiVersion: argoproj.io/v1alpha1
  kind: EventSource
  current: condition('Deployed') && (!reports('SourcesProvided') || condition('SourcesProvided'))

- apiVersion: argoproj.io/v1alpha1
  kind: Sensor
  current: >-
    condition('Deployed') &&
    (!reports('DependenciesProvided') || condition('DependenciesProvided')) &&
    (!reports('TriggersProvided') || condition('TriggersProvided'))

- apiVersion: argoproj.io/v1alpha1
  kind: [WorkflowTemplate, ClusterWorkflowTemplate, AppProject, AnalysisTemplate, ClusterAnalysisTemplate]
  current: "true"
