# Volume snapshots, checked against their API types at afb2f0d85.
- apiVersion: snapshot.storage.k8s.io/v1
  kind: [VolumeSnapshot, VolumeSnapshotContent]
  # The snapshot controller retries after an error, and clears it when it succeeds.
  current: says(status.readyToUse && !has(status.error), 'it is not ready to use')
  message: status.error.message
  follow: false
