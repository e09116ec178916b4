# RabbitMQ's cluster and topology operators, checked against the API types at 06cda8e8.
- apiVersion: rabbitmq.com/v1beta1
  kind: RabbitmqCluster
  current: condition('AllReplicasReady') && condition('ClusterAvailable') && condition('ReconcileSuccess')

- apiVersion: rabbitmq.com/v1beta1
  current: condition('Ready')
  follow: false
