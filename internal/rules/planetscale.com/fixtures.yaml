# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [VitessCluster.planetscale.com]
  ready:
    status:
      observedGeneration: 2
      globalLockserver: {etcd: {available: "True"}}
      cells: {zone1: {gatewayAvailable: "True"}}
      keyspaces: {shop: {desiredTablets: 2, tablets: 2, readyTablets: 2, updatedTablets: 2}}
  alsoReady:
    - {status: {globalLockserver: {etcd: null}, keyspaces: null}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {globalLockserver: {etcd: {available: Unknown}}}}
    - {status: {cells: {zone1: {gatewayAvailable: "False"}}}}
    - {status: {cells: {zone1: {pendingChanges: "spec: {}"}}}}
    - {status: {keyspaces: {shop: {readyTablets: null}}}}
    - {status: {keyspaces: {shop: {updatedTablets: 1}}}}
    - {status: {keyspaces: {shop: {pendingChanges: "spec: {}"}}}}
- kinds: [EtcdLockserver.planetscale.com]
  ready: {status: {observedGeneration: 2, available: "True"}}
  progress:
    - {status: {available: "False"}}
