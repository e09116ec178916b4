# Elastic Cloud on Kubernetes, checked against its API types and controllers at 7b93383d8. Elasticsearch has a folder of its own.

# Green only says that the Deployment is available, so the count and the links to other resources are checked too.
# The version in the status is the lowest that a pod runs.
- apiVersion: kibana.k8s.elastic.co/v1
  kind: Kibana
  stale: &version has(status.version) && spec.version != status.version
  paused: &paused >-
    condition('OrchestrationPaused') ||
    says(metadata.annotations['eck.k8s.elastic.co/managed'] == 'false', 'an annotation tells the operator not to manage it')
  current: &deployment >-
    status.health == 'green' && status.?availableNodes.orValue(0) >= spec.?count.orValue(0) &&
    (!has(status.associationStatus) || status.associationStatus == 'Established') &&
    (!has(status.elasticsearchAssociationStatus) || status.elasticsearchAssociationStatus == 'Established') &&
    (!has(status.kibanaAssociationStatus) || status.kibanaAssociationStatus == 'Established')
- apiVersion: apm.k8s.elastic.co/v1
  kind: ApmServer
  stale: *version
  paused: *paused
  current: *deployment
- apiVersion: enterprisesearch.k8s.elastic.co/v1
  kind: EnterpriseSearch
  stale: *version
  paused: *paused
  current: *deployment
- apiVersion: maps.k8s.elastic.co/v1alpha1
  kind: ElasticMapsServer
  stale: *version
  paused: *paused
  current: *deployment
- apiVersion: packageregistry.k8s.elastic.co/v1alpha1
  kind: PackageRegistry
  stale: *version
  paused: *paused
  current: *deployment

# Here green says that all pods are ready and that the links are established.
- apiVersion: beat.k8s.elastic.co/v1beta1
  kind: Beat
  stale: *version
  paused: *paused
  current: status.health == 'green'
- apiVersion: agent.k8s.elastic.co/v1alpha1
  kind: Agent
  stale: *version
  paused: *paused
  current: status.health == 'green'

# The first releases with Logstash report no health.
- apiVersion: logstash.k8s.elastic.co/v1alpha1
  kind: Logstash
  stale: *version
  paused: *paused
  current: >-
    (!has(status.health) || status.health == 'green' || spec.?count.orValue(0) == 0) &&
    status.?availableNodes.orValue(0) >= spec.?count.orValue(0)

# The phase Error is also that of a policy whose cluster has not taken the settings yet.
- apiVersion: stackconfigpolicy.k8s.elastic.co/v1alpha1
  kind: StackConfigPolicy
  error: status.phase in ['Invalid', 'Conflict']
  paused: *paused
  # A cluster that cannot be reached leaves the phase at Ready, and shows only in the counts.
  current: >-
    status.phase == 'Ready' &&
    says(status.?ready.orValue(0) == status.?resources.orValue(0), 'not all of the resources that it selects have taken it')
  follow: false

- apiVersion: autoops.k8s.elastic.co/v1alpha1
  kind: AutoOpsAgentPolicy
  error: status.phase == 'Invalid'
  paused: *paused
  current: status.phase == 'Ready'

# Limited only says that a policy has reached its bounds. It is not healthy while Elasticsearch is starting.
- apiVersion: autoscaling.k8s.elastic.co/v1alpha1
  kind: ElasticsearchAutoscaler
  paused: *paused
  current: condition('Active') && condition('Healthy')
  follow: false
