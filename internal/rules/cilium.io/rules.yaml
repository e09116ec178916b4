# Cilium, checked against its policy types at 00b34c01e, its policy validator at 0609eefdd, its BGP types at 0d505231b and
# 0aef66f80, and its load balancer address manager.
# Older releases have no validator and newer ones can turn it off, so a policy with no status passes.
- apiVersion: cilium.io/v2
  kind: [CiliumNetworkPolicy, CiliumClusterwideNetworkPolicy]
  error: condition('Valid=False')
  current: "!reports('Valid') || condition('Valid')"
  follow: false

# The counts are conditions whose status is always Unknown. A conflict keeps the generation at which it began, so it is read
# whatever its generation. Early releases name the conditions io.cilium/*.
- apiVersion: cilium.io/v2
  kind: CiliumLoadBalancerIPPool
  error: condition('cilium.io/PoolConflict') || condition('io.cilium/conflict')
  current: >-
    says(condition('cilium.io/IPsTotal=Unknown') || reports('io.cilium/ips-total') && !reports('cilium.io/IPsTotal'),
    'the operator has not counted its addresses yet') &&
    says(!status.conditions.exists(c, c.type in ['cilium.io/PoolConflict', 'io.cilium/conflict'] && c.status == 'True'),
    'it has a range that overlaps another')
  follow: false

# These report only faults, and nothing about their sessions. Matching no node is not a fault, since nodes come and go.
- apiVersion: cilium.io/v2
  kind: CiliumBGPClusterConfig
  current: "!condition('cilium.io/MissingPeerConfigs') && !condition('cilium.io/ConflictingClusterConfig')"
  follow: false

- apiVersion: cilium.io/v2
  kind: CiliumBGPPeerConfig
  current: "!condition('cilium.io/MissingAuthSecret')"
  follow: false

# A good policy never gets a status.
- apiVersion: cilium.io/v2alpha1
  kind: CiliumL2AnnouncementPolicy
  current: >-
    !condition('io.cilium/bad-node-selector') && !condition('io.cilium/bad-service-selector') &&
    !condition('io.cilium/bad-interface-regex')
  follow: false

- apiVersion: cilium.io/v2
  kind: [CiliumBGPAdvertisement, CiliumCIDRGroup, CiliumEgressGatewayPolicy, CiliumLocalRedirectPolicy]
  current: "true"
