# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [Grafana.grafana.integreatly.org]
  ready: {status: {stage: complete, stageStatus: success, conditions: [{type: GrafanaReady, status: "True",
    observedGeneration: 2}]}}
  alsoReady:
    - {status: {conditions: null}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {stageStatus: failed, lastMessage: failed fetching version from instance, conditions: null}}
    - {status: {stage: ingress, stageStatus: in progress, conditions: null}}
  paused:
    - {spec: {suspend: true}}
- kinds: [GrafanaDashboard.grafana.integreatly.org]
  ready: {status: {conditions: [{type: DashboardSynchronized, status: "True", reason: ApplySuccessful, observedGeneration: 2}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: [{type: NoMatchingInstance, status: "True", reason: EmptyAPIReply,
        message: "None of the available Grafana instances matched the selector", observedGeneration: 2}]}}
    - {status: {conditions: null, hash: 9f86d081, NoMatchingInstances: true}}
  alsoReady:
    - {status: {conditions: null, hash: 9f86d081}}
  broken:
    - {status: {conditions: [{type: DashboardSynchronized, status: "False", reason: ApplyFailed,
        message: "Dashboard failed to be applied for 1 out of 1 instances", observedGeneration: 2}]}}
    - {status: {conditions: [{type: InvalidSpec, status: "True", reason: InvalidModelResolution, message: "configmap not found",
        observedGeneration: 2}]}}
  paused:
    - {status: {conditions: [{type: Suspended, status: "True", reason: ApplySuspended, observedGeneration: 2}]}}
- kinds: [GrafanaDatasource.grafana.integreatly.org]
  ready: {status: {conditions: [{type: DatasourceSynchronized, status: "True", reason: ApplySuccessful,
    observedGeneration: 2}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: [{type: NoMatchingInstance, status: "True", reason: EmptyAPIReply,
        message: "None of the available Grafana instances matched the selector", observedGeneration: 2}]}}
    - {status: {conditions: null, hash: 9f86d081, NoMatchingInstances: true}}
  alsoReady:
    - {status: {conditions: null, hash: 9f86d081}}
  broken:
    - {status: {conditions: null, hash: 9f86d081, lastMessage: "status: 401"}}
- kinds: [GrafanaFolder.grafana.integreatly.org]
  ready: {status: {conditions: [{type: FolderSynchronized, status: "True", reason: ApplySuccessful, observedGeneration: 2}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: [{type: NoMatchingInstance, status: "True", reason: EmptyAPIReply,
        message: "None of the available Grafana instances matched the selector", observedGeneration: 2}]}}
    - {status: {conditions: null, hash: 9f86d081, NoMatchingInstances: true}}
  alsoReady:
    - {status: {conditions: null, hash: 9f86d081}}
  mayClear:
    - {status: {conditions: [{type: InvalidSpec, status: "True", reason: CyclicParent, observedGeneration: 2}]}}
- kinds: [GrafanaAlertRuleGroup.grafana.integreatly.org]
  ready: {status: {conditions: [{type: AlertGroupSynchronized, status: "True", reason: ApplySuccessful,
    observedGeneration: 2}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: [{type: NoMatchingInstance, status: "True", reason: EmptyAPIReply,
        message: "None of the available Grafana instances matched the selector", observedGeneration: 2}]}}
  mayClear:
    - {status: {conditions: [{type: InvalidSpec, status: "True", reason: InvalidDuration, observedGeneration: 2}]}}
  broken:
    - {status: {conditions: [{type: AlertGroupSynchronized, status: "True", observedGeneration: 2}, {type: NoMatchingFolder,
        status: "True", reason: NotFound, observedGeneration: 2}]}}
- kinds: [GrafanaContactPoint.grafana.integreatly.org]
  ready: {status: {conditions: [{type: ContactPointSynchronized, status: "True", reason: ApplySuccessful,
    observedGeneration: 2}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: [{type: NoMatchingInstance, status: "True", reason: EmptyAPIReply,
        message: "None of the available Grafana instances matched the selector", observedGeneration: 2}]}}
- kinds: [GrafanaLibraryPanel.grafana.integreatly.org]
  ready: {status: {conditions: [{type: LibraryPanelSynchronized, status: "True", reason: ApplySuccessful,
    observedGeneration: 2}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: [{type: NoMatchingInstance, status: "True", reason: EmptyAPIReply,
        message: "None of the available Grafana instances matched the selector", observedGeneration: 2}]}}
- kinds: [GrafanaManifest.grafana.integreatly.org]
  ready: {status: {conditions: [{type: ManifestSynchronized, status: "True", reason: ApplySuccessful, observedGeneration: 2}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: [{type: NoMatchingInstance, status: "True", reason: EmptyAPIReply,
        message: "None of the available Grafana instances matched the selector", observedGeneration: 2}]}}
- kinds: [GrafanaMuteTiming.grafana.integreatly.org]
  ready: {status: {conditions: [{type: MuteTimingSynchronized, status: "True", reason: ApplySuccessful,
    observedGeneration: 2}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: [{type: NoMatchingInstance, status: "True", reason: EmptyAPIReply,
        message: "None of the available Grafana instances matched the selector", observedGeneration: 2}]}}
- kinds: [GrafanaNotificationPolicy.grafana.integreatly.org]
  ready: {status: {conditions: [{type: NotificationPolicySynchronized, status: "True", reason: ApplySuccessful,
    observedGeneration: 2}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: [{type: NoMatchingInstance, status: "True", reason: EmptyAPIReply,
        message: "None of the available Grafana instances matched the selector", observedGeneration: 2}]}}
  mayClear:
    - {status: {conditions: [{type: InvalidSpec, status: "True", reason: FieldsMutuallyExclusive, observedGeneration: 2}]}}
    - {status: {conditions: [{type: NotificationPolicyLoopDetected, status: "True", reason: LoopDetected,
        observedGeneration: 2}]}}
- kinds: [GrafanaNotificationTemplate.grafana.integreatly.org]
  ready: {status: {conditions: [{type: NotificationTemplateSynchronized, status: "True", reason: ApplySuccessful,
    observedGeneration: 2}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: [{type: NoMatchingInstance, status: "True", reason: EmptyAPIReply,
        message: "None of the available Grafana instances matched the selector", observedGeneration: 2}]}}
- kinds: [GrafanaServiceAccount.grafana.integreatly.org]
  ready: {status: {conditions: [{type: ServiceAccountSynchronized, status: "True", reason: ApplySuccessful,
    observedGeneration: 2}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: [{type: NoMatchingInstance, status: "True", reason: EmptyAPIReply,
        message: "None of the available Grafana instances matched the selector", observedGeneration: 2}]}}
- kinds: [GrafanaNotificationPolicyRoute.grafana.integreatly.org]
  static: true
