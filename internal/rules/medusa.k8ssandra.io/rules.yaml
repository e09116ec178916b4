# K8ssandra's Medusa jobs, checked against the API types and controllers of k8ssandra-operator at 9e3d1b51d.
# The finish time is set whether or not the job succeeded. A restore only has a message when its backup cannot be used.
- apiVersion: medusa.k8ssandra.io/v1alpha1
  kind: [MedusaBackupJob, MedusaRestoreJob, MedusaTask]
  failed: >-
    says(status.finishTime != null && size(status.failed) > 0, 'it failed on some of the pods') ||
    says(status.finishTime != null && status.message != '', 'its backup cannot be restored')
  current: says(status.finishTime != null, 'it has not finished')
  follow: false
