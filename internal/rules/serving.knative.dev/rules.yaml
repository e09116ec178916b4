# Knative Serving, checked against its API types at 98e5ef90aa.
- apiVersion: serving.knative.dev/v1
  kind: [Service, Configuration]
  inProgress: condition('Ready') && status.latestCreatedRevisionName != status.latestReadyRevisionName
  current: condition('Ready')

- apiVersion: serving.knative.dev/v1
  current: condition('Ready')
