# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [Dataset.data.fluid.io]
  ready: {status: {phase: Bound}}
  progress: [{status: {phase: NotBound}}]
  broken: [{status: {phase: Failed}}]
- kinds: [AlluxioRuntime.data.fluid.io, JindoRuntime.data.fluid.io, EFCRuntime.data.fluid.io]
  ready: {spec: {}, status: {masterPhase: Ready, workerPhase: Ready, fusePhase: Ready}}
  progress: [{status: {masterPhase: NotReady, workerPhase: ""}}, {status: {workerPhase: PartialReady}}]
  alsoReady: [{spec: {master: {disabled: true}, worker: {disabled: true}}, status: {masterPhase: NotReady, workerPhase: ""}}]
- kinds: [JuiceFSRuntime.data.fluid.io, VineyardRuntime.data.fluid.io]
  ready: {status: {masterPhase: "", workerPhase: Ready}}
  progress: [{status: {workerPhase: PartialReady}}, {status: {masterPhase: NotReady}}]
- kinds: [ThinRuntime.data.fluid.io]
  ready: {status: {workerPhase: "", fusePhase: Ready}}
  alsoReady: [{status: {workerPhase: Ready}}]
  progress: [{status: {fusePhase: ""}}, {status: {workerPhase: NotReady}}]
- kinds: [DataLoad.data.fluid.io, DataMigrate.data.fluid.io, DataProcess.data.fluid.io, DataBackup.data.fluid.io]
  ready: {spec: {}, status: {phase: Complete}}
  alsoReady: [{spec: {policy: Cron}, status: {phase: Executing}}]
  progress: [{status: {phase: Executing}}]
  broken: [{spec: {policy: Cron}, status: {phase: Failed}}]
  failed: [{status: {phase: Failed}}]
- kinds: [ThinRuntimeProfile.data.fluid.io]
  static: true
