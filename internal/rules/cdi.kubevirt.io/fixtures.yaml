# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [DataVolume.cdi.kubevirt.io]
  ready: {status: {phase: Succeeded, conditions: [{type: Ready, status: "True"}, {type: Running, status: "False"}]}}
  alsoReady:
    - {status: {phase: WaitForFirstConsumer, conditions: [{type: Ready, status: "False"}]}}
    - {status: {phase: PendingPopulation, conditions: [{type: Ready, status: "False"}]}}
  progress: [{status: {phase: ImportInProgress, conditions: [{type: Ready, status: "False"}, {type: Running, status: "True"}]}}]
  paused: [{status: {phase: Paused, conditions: [{type: Ready, status: "False"}]}}]
  broken:
    - status: {phase: ImportInProgress, conditions: [{type: Running, status: "False", message: Unable to connect}]}
  mayClear: [{status: {phase: Failed, conditions: [{type: Bound, status: "False", message: Claim Lost}]}}]
- kinds: [DataSource.cdi.kubevirt.io]
  ready: {status: {conditions: [{type: Ready, status: "True"}]}}
  progress: [{status: {conditions: [{type: Ready, status: "False", reason: NotFound, message: PVC not found}]}}]
- kinds: [DataImportCron.cdi.kubevirt.io]
  ready: {status: {conditions: [{type: UpToDate, status: "True"}]}}
  progress: [{status: {conditions: [{type: UpToDate, status: "False", message: Import is progressing}]}}]
- kinds: [CDI.cdi.kubevirt.io]
  ready: {status: {phase: Deployed, conditions: [{type: Available, status: "True"}, {type: Degraded, status: "False"}]}}
  progress: [{status: {phase: Upgrading}}]
  broken:
    - {status: {conditions: [{type: Available, status: "True"}, {type: Degraded, status: "True"}]}}
    - {status: {conditions: [{type: Available, status: "False", reason: ConfigError}]}}
- kinds: [VolumeImportSource.cdi.kubevirt.io, VolumeUploadSource.cdi.kubevirt.io, VolumeCloneSource.cdi.kubevirt.io]
  static: true
