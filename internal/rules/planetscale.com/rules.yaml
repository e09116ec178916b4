# The Vitess operator, checked against its API types and controllers at 6b0a1b8cd.
# With the update strategy External, which is the default, changes stay pending until another tool releases them.
- apiVersion: planetscale.com/v2
  kind: VitessCluster
  current: >-
    says(has(status.observedGeneration), 'the operator has not reconciled it yet') &&
    says(status.?globalLockserver.?etcd.?available.orValue('True') == 'True', 'its etcd lockserver is not available') &&
    says(status.?cells.orValue({}).all(c, status.cells[c].gatewayAvailable == 'True'), 'not all of its gateways are available') &&
    says(status.?keyspaces.orValue({}).all(k,
      status.keyspaces[k].?readyTablets.orValue(0) >= status.keyspaces[k].?desiredTablets.orValue(0)),
      'not all of its tablets are ready') &&
    says(status.?cells.orValue({}).all(c, !has(status.cells[c].pendingChanges)) &&
      status.?keyspaces.orValue({}).all(k, !has(status.keyspaces[k].pendingChanges) &&
      status.keyspaces[k].?updatedTablets.orValue(0) >= status.keyspaces[k].?desiredTablets.orValue(0)),
      'it has changes that are not rolled out yet')
- apiVersion: planetscale.com/v2
  kind: EtcdLockserver
  current: status.available == 'True'
