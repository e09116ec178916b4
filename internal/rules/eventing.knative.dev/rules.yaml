# Knative Eventing, checked against its API types and reconcilers at 8cf4c4b67.
# Ready sums up the other conditions. It is False until what the object refers to is ready, so that stays pending.
- apiVersion: eventing.knative.dev/v1
  kind: [Broker, Trigger, EventType, EventPolicy, RequestReply]
  current: condition('Ready')
  follow: false

- apiVersion: eventing.knative.dev/v1
  kind: [EventTransform]
  current: condition('Ready')
