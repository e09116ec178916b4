# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [CiliumNetworkPolicy.cilium.io, CiliumClusterwideNetworkPolicy.cilium.io]
  needsNoStatus: true
  ready: {status: {conditions: [{type: Valid, status: "True", message: Policy validation succeeded}]}}
  progress:
    - {status: {conditions: [{type: Valid, status: Unknown}]}}
  mayClear:
    - {status: {conditions: [{type: Valid, status: "False", message: rule cannot have NodeSelector}]}}
- kinds: [CiliumLoadBalancerIPPool.cilium.io]
  ready: {status: {conditions: [{type: cilium.io/IPsTotal, status: Unknown, message: "16", observedGeneration: 2}]}}
  alsoReady:
    - {status: {conditions: [{type: io.cilium/ips-total, status: Unknown, message: "16"}]}}
    - status:
        conditions:
          - {type: cilium.io/PoolConflict, status: "False", reason: resolved, observedGeneration: 1}
          - {type: cilium.io/IPsTotal, status: Unknown, message: "16", observedGeneration: 2}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: [{type: cilium.io/PoolConflict, status: "False", observedGeneration: 2}]}}
  broken:
    - status:
        conditions:
          - {type: cilium.io/PoolConflict, status: "True", reason: cidr_overlap, observedGeneration: 1}
          - {type: cilium.io/IPsTotal, status: Unknown, message: "16", observedGeneration: 2}
  mayClear:
    - {status: {conditions: [{type: cilium.io/PoolConflict, status: "True", reason: cidr_overlap, observedGeneration: 2}]}}
- kinds: [CiliumBGPClusterConfig.cilium.io]
  needsNoStatus: true
  ready: {status: {conditions: [{type: cilium.io/MissingPeerConfigs, status: "False", observedGeneration: 2}]}}
  progress:
    - {status: {conditions: [{type: cilium.io/MissingPeerConfigs, status: "True", observedGeneration: 2}]}}
  broken:
    - {status: {conditions: [{type: cilium.io/ConflictingClusterConfig, status: "True", observedGeneration: 2}]}}
- kinds: [CiliumBGPPeerConfig.cilium.io]
  needsNoStatus: true
  ready: {status: {conditions: [{type: cilium.io/MissingAuthSecret, status: "False", observedGeneration: 2}]}}
  progress:
    - {status: {conditions: [{type: cilium.io/MissingAuthSecret, status: "True", observedGeneration: 2}]}}
- kinds: [CiliumL2AnnouncementPolicy.cilium.io]
  needsNoStatus: true
  ready: {status: {conditions: [{type: io.cilium/bad-node-selector, status: "False", observedGeneration: 2}]}}
  progress:
    - {status: {conditions: [{type: io.cilium/bad-node-selector, status: "True", observedGeneration: 2}]}}
  broken:
    - {status: {conditions: [{type: io.cilium/bad-service-selector, status: "True", observedGeneration: 2}]}}
    - {status: {conditions: [{type: io.cilium/bad-interface-regex, status: "True", observedGeneration: 2}]}}
- kinds:
    - CiliumBGPAdvertisement.cilium.io
    - CiliumCIDRGroup.cilium.io
    - CiliumEgressGatewayPolicy.cilium.io
    - CiliumLocalRedirectPolicy.cilium.io
  static: true
