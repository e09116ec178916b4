# KubeEdge, checked against its API types and controllers at 16cd8548e.

# Each entry's conditions field is a single word.
- apiVersion: apps.kubeedge.io/v1alpha1
  kind: EdgeApplication
  current: >-
    says(size(status.?workloadStatus.orValue([])) > 0 && status.workloadStatus.all(w, w.?conditions.orValue('') == 'Available'),
    'not all of its resources are available')
