# Flux's image automation, checked against the API types and reconcilers of image-reflector-controller at debe2aa.
- apiVersion: image.toolkit.fluxcd.io/v1
  # A suspended object answers no request to reconcile.
  stale: >-
    !isPaused() && says(
      metadata.annotations['reconcile.fluxcd.io/requestedAt'] != status.?lastHandledReconcileAt.orValue(''),
      'it has been asked to reconcile, and has not done so yet') ||
    says((condition('Ready') || condition('Stalled')) && status.observedGeneration < metadata.generation,
      'its status is of an earlier spec')
  failed: condition('Stalled')
  paused: isPaused()
  current: condition('Ready') && !condition('Reconciling')
  follow: false
