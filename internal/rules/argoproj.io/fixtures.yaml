# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [AppProject.argoproj.io]
  static: true

- kinds: [AnalysisTemplate.argoproj.io, ClusterAnalysisTemplate.argoproj.io]
  static: true

- kinds: [Workflow.argoproj.io]
  ready: {status: {phase: Succeeded}}
  progress:
    - {status: {phase: Pending}}
    - {status: {phase: Running}}
  failed:
    - {status: {phase: Failed}}
    - {status: {phase: Error}}

- kinds: [CronWorkflow.argoproj.io]
  static: true
  broken:
    - {status: {conditions: [{type: SpecError, status: "True"}]}}
    - {status: {conditions: [{type: SubmissionError, status: "True"}]}}

- kinds: [EventBus.argoproj.io]
  ready: {status: {conditions: [{type: Configured, status: "True"}, {type: Deployed, status: "True"}]}}
  progress:
    - {status: {conditions: [{type: Configured, status: "Unknown"}, {type: Deployed, status: "True"}]}}
  broken:
    - {status: {conditions: [{type: Configured, status: "True"}, {type: Deployed, status: "False"}]}}

- kinds: [EventSource.argoproj.io]
  ready: {status: {conditions: [{type: Deployed, status: "True"}]}}
  progress:
    - {status: {conditions: [{type: Deployed, status: "Unknown"}]}}
  broken:
    - {status: {conditions: [{type: Deployed, status: "True"}, {type: SourcesProvided, status: "False"}]}}

- kinds: [Sensor.argoproj.io]
  ready: {status: {conditions: [{type: Deployed, status: "True"}]}}
  progress:
    - {status: {conditions: [{type: Deployed, status: "Unknown"}]}}
  broken:
    - {status: {conditions: [{type: Deployed, status: "True"}, {type: TriggersProvided, status: "False"}]}}

- kinds: [WorkflowTemplate.argoproj.io, ClusterWorkflowTemplate.argoproj.io]
  static: true
