# Written by a model from the source that rules.yaml names, and model-labelled.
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
