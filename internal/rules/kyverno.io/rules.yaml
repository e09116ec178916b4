# Kyverno, checked against its API types and controllers at 111e07bbe, and at v1.8.0 and v1.13.0. No status has a generation.
# Ready=False has the reason Failed while the webhook is merely not set up yet. Early releases have only status.ready.
- apiVersion: kyverno.io/v1
  kind: [ClusterPolicy, Policy]
  current: "reports('Ready') ? condition('Ready') : status.ready"
  follow: false

# Newer releases write no condition. They note each good API call, and write nothing for an entry that watches a resource.
- apiVersion: kyverno.io/v2
  kind: GlobalContextEntry
  current: >-
    reports('Ready') ? condition('Ready') :
    says(has(spec.kubernetesResource) || has(status.lastRefreshTime), 'its API call has not succeeded yet')
  follow: false

# A cleanup policy gets a status only when its schedule first comes round.
- apiVersion: kyverno.io/v2
  kind: [CleanupPolicy, ClusterCleanupPolicy, PolicyException]
  current: "true"
