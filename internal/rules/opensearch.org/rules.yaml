# The OpenSearch operator, checked against its API types and controllers at ef6502ab2 and v2.4.0.
# Its earlier group, opensearch.opster.io, has the same rules.

# The phase is RUNNING from the start, and earlier releases report no health. A cluster with one data node has nowhere to put a
# replica, so yellow is the best that it can be.
- apiVersion: opensearch.org/v1
  kind: OpenSearchCluster
  stale: has(status.version) && spec.general.version != status.version
  current: >-
    status.phase == 'RUNNING' && says(status.?initialized.orValue(false), 'it has not formed a cluster yet') &&
    (!has(status.health) || status.health == 'green' || status.health == 'yellow' &&
      says(spec.nodePools.filter(p, p.replicas > 0 && 'data' in p.roles).map(p, p.replicas) == [1],
        'some replica shards are not assigned')) &&
    (!has(status.health) || status.?availableNodes.orValue(0) >= sum(spec.nodePools.map(p, p.replicas))) &&
    says(!has(status.componentsStatus) || status.componentsStatus == null ||
      !status.componentsStatus.exists(c, c.?status.orValue('') in ['InProgress', 'Excluded', 'Drained']),
      'its nodes are being restarted or removed') &&
    says(!has(status.componentsStatus) || status.componentsStatus == null ||
      !status.componentsStatus.exists(c, c.?component.orValue('') == 'Securityconfig' && c.?status.orValue('') != 'Ready'),
      'its security configuration has not been applied')

# Some kinds say CREATED while they still wait for the cluster, and then give that as the reason. IGNORED says that OpenSearch
# already has one of this name, which the operator leaves as it is.
- apiVersion: opensearch.org/v1
  kind: [OpensearchUser, OpensearchRole, OpensearchUserRoleBinding, OpensearchActionGroup, OpensearchTenant,
    OpensearchIndexTemplate, OpensearchComponentTemplate, OpenSearchISMPolicy, OpensearchSnapshotPolicy]
  current: >-
    status.state == 'CREATED' && says(!status.?reason.orValue('').startsWith('waiting for'), 'it has not been applied yet')
  follow: false
