# The Containerized Data Importer, checked against its API types and controllers at c07cdb6fb.

# Like a claim, it passes while it awaits its first consumer, since nothing is imported before then.
# Failed is not always final, since a clone is tried again. An import that keeps crashing stays in progress.
- apiVersion: cdi.kubevirt.io/v1beta1
  kind: DataVolume
  error: status.phase == 'Failed'
  paused: status.phase == 'Paused'
  current: status.phase in ['Succeeded', 'WaitForFirstConsumer', 'PendingPopulation']
  message: status.conditions.filter(c, c.status != 'True' && has(c.message)).map(c, c.message).join('; ')
  follow: false

- apiVersion: cdi.kubevirt.io/v1beta1
  kind: DataSource
  current: condition('Ready')
  follow: false

- apiVersion: cdi.kubevirt.io/v1beta1
  kind: DataImportCron
  current: condition('UpToDate')
  follow: false

- apiVersion: cdi.kubevirt.io/v1beta1
  kind: CDI
  current: status.phase == 'Deployed' && condition('Available') && !condition('Degraded')

- apiVersion: cdi.kubevirt.io/v1beta1
  kind: [VolumeImportSource, VolumeUploadSource, VolumeCloneSource]
  current: "true"
