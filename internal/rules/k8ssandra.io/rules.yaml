# The K8ssandra operator, checked against its API types and controllers at 9e3d1b51d.
# A cluster has no Ready condition, but keeps a copy of each datacenter's status. Its error is "None" when there is none.
- apiVersion: k8ssandra.io/v1alpha1
  kind: K8ssandraCluster
  paused: says(spec.cassandra.datacenters.exists(d, d.stopped == true), 'one of its datacenters is stopped')
  current: >-
    says(status.?error.orValue('') in ['', 'None'], 'its last reconcile failed') &&
    says(spec.?cassandra.?datacenters.orValue([]).all(d,
      status.datacenters[d.metadata.name].cassandra.cassandraOperatorProgress == 'Ready' &&
      status.datacenters[d.metadata.name].cassandra.conditions.exists(c, c.type == 'Ready' && c.status == 'True')),
      'not all of its datacenters are ready') &&
    says(status.?datacenters.orValue({}).all(n, status.datacenters[n].?decommissionProgress.orValue('') == ''),
      'it is decommissioning a datacenter') &&
    says(status.?datacenters.orValue({}).all(n,
      ['reaper', 'stargate'].all(p, status.datacenters[n][?p].?progress.orValue('Running') == 'Running')),
      'its Reaper or Stargate is not running yet')
  message: "status.error == 'None' ? '' : status.error"
