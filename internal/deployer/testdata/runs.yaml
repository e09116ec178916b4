# Written from the API that runs.go names, and model-labelled. rules_test.go describes the form.
- kinds: [PipelineRun.tekton.dev, TaskRun.tekton.dev]
  ready: {status: {conditions: [{type: Succeeded, status: "True"}]}}
  progress:
    - {status: {conditions: [{type: Succeeded, status: "Unknown"}]}}
  failed:
    - {status: {conditions: [{type: Succeeded, status: "False"}]}}

- kinds: [Pipeline.tekton.dev, Task.tekton.dev]
  static: true

- kinds: [Backup.velero.io, Restore.velero.io]
  ready: {status: {phase: Completed}}
  progress:
    - {status: {phase: New}}
    - {status: {phase: InProgress}}
    - {status: {phase: FinalizingPartiallyFailed}}
  failed:
    - {status: {phase: Failed}}
    - {status: {phase: FailedValidation}}
    - {status: {phase: PartiallyFailed}}

- kinds: [Schedule.velero.io]
  ready: {status: {phase: Enabled}}
  progress:
    - {status: {phase: New}}
  broken:
    - {status: {phase: FailedValidation}}

- kinds: [BackupStorageLocation.velero.io]
  ready: {status: {phase: Available}}
  progress:
    - {status: {phase: Unavailable}}

- kinds: [SparkApplication.sparkoperator.k8s.io]
  ready: {status: {applicationState: {state: COMPLETED}}}
  alsoReady:
    - {status: {applicationState: {state: RUNNING}, executorState: {a: RUNNING}}}
  progress:
    - {status: {applicationState: {state: SUBMITTED}}}
    - {status: {applicationState: {state: RUNNING}}}
  broken:
    - {status: {applicationState: {state: SUBMISSION_FAILED}}}
  failed:
    - {status: {applicationState: {state: FAILED}}}

- kinds: [ScheduledSparkApplication.sparkoperator.k8s.io]
  ready: {status: {scheduleState: Scheduled}}
  progress:
    - {status: {scheduleState: Validating}}
  broken:
    - {status: {scheduleState: FailedValidation}}

- kinds: [FlinkDeployment.flink.apache.org, FlinkSessionJob.flink.apache.org]
  ready: {spec: {job: {jarURI: a}}, status: {observedGeneration: 2, lifecycleState: STABLE, jobManagerDeploymentStatus: READY, jobStatus: {state: RUNNING}}}
  alsoReady:
    - {spec: {job: null}, status: {jobStatus: null}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {lifecycleState: DEPLOYED}}
    - {status: {jobStatus: {state: RECONCILING}}}
  broken:
    - {status: {reconciliationStatus: {state: ROLLED_BACK}}}
    - {status: {error: no such jar}}
