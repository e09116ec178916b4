# Knative Eventing, checked against its API types and reconcilers at 8cf4c4b67.
# Ready sums up the other conditions. It is False until what the object refers to is ready, so that stays pending.
- apiVersion: sources.knative.dev/v1
  kind: [ApiServerSource, ContainerSource, IntegrationSource]
  current: condition('Ready')

- apiVersion: sources.knative.dev/v1
  kind: [PingSource, SinkBinding]
  current: condition('Ready')
  follow: false
