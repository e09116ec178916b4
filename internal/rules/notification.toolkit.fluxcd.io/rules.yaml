# Flux's notifications, checked against the API types and reconcilers of notification-controller at 2e46958.
- apiVersion: notification.toolkit.fluxcd.io/v1
  kind: Receiver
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

- apiVersion: notification.toolkit.fluxcd.io/v1beta3
  kind: [Alert, Provider]
  # From v1beta3 on, these two are only data and have no status.
  current: "!reports('Ready') || condition('Ready')"
  follow: false
