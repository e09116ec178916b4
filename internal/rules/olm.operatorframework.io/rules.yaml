# OLM v1, checked against operator-controller's API types and controllers at df2c201d7.
# Progressing stays True when all is done, and Installed and Serving stay True for the earlier content while an update fails.
- apiVersion: olm.operatorframework.io/v1
  kind: ClusterExtension
  # A change to a catalog can still clear these.
  error: >-
    condition('Progressing=False,reason=Blocked') || condition('Progressing=False,reason=InvalidConfiguration') ||
    condition('Progressing=False,reason=ProgressDeadlineExceeded')
  current: condition('Progressing=True,reason=Succeeded') && condition('Installed') && !condition('Available=False')
  follow: false

- apiVersion: olm.operatorframework.io/v1
  kind: ClusterCatalog
  error: condition('Progressing=False,reason=Blocked')
  paused: spec.availabilityMode == 'Unavailable'
  current: condition('Progressing=True,reason=Succeeded') && condition('Serving')
  follow: false
