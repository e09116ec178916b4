# The NATS JetStream controller, checked against its API types and both of its controllers at f6dad09.
# Errored also covers a server that is not up yet, so it stays pending.
- apiVersion: jetstream.nats.io/v1beta2
  kind: [Stream, Consumer, KeyValue, ObjectStore]
  current: condition('Ready')
  # Only a success moves observedGeneration, so an error comes with a status that looks stale.
  message: status.conditions.filter(c, c.type == 'Ready' && c.status == 'False')[0].message
  follow: false

# Only the control-loop mode gives an Account a status.
- apiVersion: jetstream.nats.io/v1beta2
  kind: Account
  current: "!reports('Ready') || condition('Ready')"
  follow: false
