# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [VolumeSnapshot.snapshot.storage.k8s.io, VolumeSnapshotContent.snapshot.storage.k8s.io]
  ready: {status: {readyToUse: true}}
  progress:
    - {status: {readyToUse: false}}
  broken:
    - {status: {readyToUse: false, error: {message: no space}}}
