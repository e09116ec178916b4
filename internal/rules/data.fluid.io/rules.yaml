# Fluid, checked against its API types and controllers at a826600a4.

# Failed only says that the runtime is unhealthy now, and clears when it recovers.
- apiVersion: data.fluid.io/v1alpha1
  kind: Dataset
  current: status.phase == 'Bound'
  follow: false

# A runtime's FUSE pods start only where a pod mounts the dataset, so they are not counted.
- apiVersion: data.fluid.io/v1alpha1
  kind: [AlluxioRuntime, JindoRuntime, EFCRuntime]
  current: >-
    has(status.masterPhase) && says(status.masterPhase == 'Ready' || spec.?master.?disabled.orValue(false),
    'its master is not ready') &&
    says(status.workerPhase == 'Ready' || spec.?worker.?disabled.orValue(false), 'not all of its workers are ready')

- apiVersion: data.fluid.io/v1alpha1
  kind: [JuiceFSRuntime, VineyardRuntime]
  current: status.workerPhase == 'Ready' && status.?masterPhase.orValue('') in ['', 'Ready']

# Its workers are optional.
- apiVersion: data.fluid.io/v1alpha1
  kind: ThinRuntime
  current: status.workerPhase == 'Ready' || status.?workerPhase.orValue('') == '' && status.fusePhase == 'Ready'

# One with a schedule is ready when it is accepted, like a CronJob.
- apiVersion: data.fluid.io/v1alpha1
  kind: [DataLoad, DataMigrate, DataProcess, DataBackup]
  failed: status.phase == 'Failed' && !(spec.?policy.orValue('') in ['Cron', 'OnEvent'])
  current: >-
    status.phase == 'Complete' ||
    says(spec.?policy.orValue('') == 'Cron' && status.phase in ['Pending', 'Executing'], 'it has not completed')
  follow: false

- apiVersion: data.fluid.io/v1alpha1
  kind: ThinRuntimeProfile
  current: "true"
