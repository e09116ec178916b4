# The Grafana operator, version 5, checked against its API types and controllers at 60d3ebd2b and back to v5.0.0.

# The last stage fails until Grafana answers, so a failed stage is no error. Only later releases have the condition.
- apiVersion: grafana.integreatly.org/v1beta1
  kind: Grafana
  paused: isPaused()
  current: >-
    status.stage == 'complete' && status.stageStatus == 'success' && (!reports('GrafanaReady') || condition('GrafanaReady'))
  message: status.lastMessage

# What is applied to Grafana matches no instance until one is ready. A spec is also called invalid while a URL, a Secret or a
# ConfigMap that it names cannot be read, so only the reasons that lie in the spec itself are errors.
# Earlier releases have no conditions on the first three kinds, and record a hash of what they applied.
- apiVersion: grafana.integreatly.org/v1beta1
  kind: GrafanaDashboard
  error: &invalid >-
    condition('InvalidSpec=True,reason=CyclicParent') || condition('InvalidSpec=True,reason=InvalidDuration') ||
    condition('InvalidSpec=True,reason=FieldsMutuallyExclusive') || condition('NotificationPolicyLoopDetected')
  paused: isPaused()
  follow: false
  current: >-
    !condition('NoMatchingInstance') && !condition('InvalidSpec') &&
    (has(status.conditions) ? condition('DashboardSynchronized') :
      says(has(status.hash) && !status.?NoMatchingInstances.orValue(false),
        'it has not been applied to a Grafana instance'))

- apiVersion: grafana.integreatly.org/v1beta1
  kind: GrafanaDatasource
  error: *invalid
  paused: isPaused()
  follow: false
  current: >-
    !condition('NoMatchingInstance') && !condition('InvalidSpec') &&
    (has(status.conditions) ? condition('DatasourceSynchronized') :
      says(has(status.hash) && !status.?NoMatchingInstances.orValue(false) && !has(status.lastMessage),
        'it has not been applied to a Grafana instance'))
  message: status.lastMessage

- apiVersion: grafana.integreatly.org/v1beta1
  kind: GrafanaFolder
  error: *invalid
  paused: isPaused()
  follow: false
  current: >-
    !condition('NoMatchingInstance') && !condition('InvalidSpec') &&
    (has(status.conditions) ? condition('FolderSynchronized') :
      says(has(status.hash) && !status.?NoMatchingInstances.orValue(false),
        'it has not been applied to a Grafana instance'))

- apiVersion: grafana.integreatly.org/v1beta1
  kind: GrafanaAlertRuleGroup
  error: *invalid
  paused: isPaused()
  follow: false
  current: >-
    !condition('NoMatchingInstance') && !condition('InvalidSpec') && !condition('NoMatchingFolder') &&
    condition('AlertGroupSynchronized')

- apiVersion: grafana.integreatly.org/v1beta1
  kind: GrafanaContactPoint
  error: *invalid
  paused: isPaused()
  follow: false
  current: >-
    !condition('NoMatchingInstance') && !condition('InvalidSpec') && condition('ContactPointSynchronized')

- apiVersion: grafana.integreatly.org/v1beta1
  kind: GrafanaLibraryPanel
  error: *invalid
  paused: isPaused()
  follow: false
  current: >-
    !condition('NoMatchingInstance') && !condition('InvalidSpec') && !condition('NoMatchingFolder') &&
    condition('LibraryPanelSynchronized')

- apiVersion: grafana.integreatly.org/v1beta1
  kind: GrafanaManifest
  error: *invalid
  paused: isPaused()
  follow: false
  current: >-
    !condition('NoMatchingInstance') && !condition('InvalidSpec') && condition('ManifestSynchronized')

- apiVersion: grafana.integreatly.org/v1beta1
  kind: GrafanaMuteTiming
  error: *invalid
  paused: isPaused()
  follow: false
  current: >-
    !condition('NoMatchingInstance') && !condition('InvalidSpec') && condition('MuteTimingSynchronized')

- apiVersion: grafana.integreatly.org/v1beta1
  kind: GrafanaNotificationPolicy
  error: *invalid
  paused: isPaused()
  follow: false
  current: >-
    !condition('NoMatchingInstance') && !condition('InvalidSpec') && condition('NotificationPolicySynchronized')

- apiVersion: grafana.integreatly.org/v1beta1
  kind: GrafanaNotificationTemplate
  error: *invalid
  paused: isPaused()
  follow: false
  current: >-
    !condition('NoMatchingInstance') && !condition('InvalidSpec') && condition('NotificationTemplateSynchronized')

- apiVersion: grafana.integreatly.org/v1beta1
  kind: GrafanaServiceAccount
  error: *invalid
  paused: isPaused()
  follow: false
  current: >-
    !condition('NoMatchingInstance') && !condition('InvalidSpec') && condition('ServiceAccountSynchronized')

# The policy that merges a route reports on it.
- apiVersion: grafana.integreatly.org/v1beta1
  kind: GrafanaNotificationPolicyRoute
  current: "true"
  follow: false
