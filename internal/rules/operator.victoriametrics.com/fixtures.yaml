# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [VMAgent.operator.victoriametrics.com, VMAlert.operator.victoriametrics.com,
    VMAlertmanager.operator.victoriametrics.com, VMAnomaly.operator.victoriametrics.com, VMAuth.operator.victoriametrics.com,
    VMCluster.operator.victoriametrics.com, VMDistributed.operator.victoriametrics.com, VMSingle.operator.victoriametrics.com,
    VLAgent.operator.victoriametrics.com, VLCluster.operator.victoriametrics.com, VLDistributed.operator.victoriametrics.com,
    VLSingle.operator.victoriametrics.com, VLogs.operator.victoriametrics.com, VTCluster.operator.victoriametrics.com,
    VTSingle.operator.victoriametrics.com]
  ready: {status: {updateStatus: operational, observedGeneration: 2}}
  alsoReady:
    - {status: {updateStatus: null, observedGeneration: null, clusterStatus: operational}}
    - {status: {updateStatus: null, observedGeneration: null, singleStatus: operational}}
    - {status: {updateStatus: null, observedGeneration: null, status: operational}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {updateStatus: expanding}}
    - {status: {updateStatus: null, clusterStatus: expanding}}
  broken:
    - {status: {updateStatus: failed, reason: cannot create or update deploy}}
  paused:
    - {spec: {paused: true}, status: {updateStatus: paused}}
- kinds: [VMAlertmanagerConfig.operator.victoriametrics.com, VMAnomalyConfig.operator.victoriametrics.com,
    VMNodeScrape.operator.victoriametrics.com, VMPodScrape.operator.victoriametrics.com, VMProbe.operator.victoriametrics.com,
    VMRule.operator.victoriametrics.com, VMScrapeConfig.operator.victoriametrics.com,
    VMServiceScrape.operator.victoriametrics.com, VMStaticScrape.operator.victoriametrics.com,
    VMUser.operator.victoriametrics.com]
  needsNoStatus: true
  ready: {status: {updateStatus: operational, observedGeneration: 2}}
  alsoReady:
    - {status: {updateStatus: null, observedGeneration: null, status: operational}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {updateStatus: ignored}}
  broken:
    - {status: {updateStatus: failed, reason: cannot find secret}}
    - {status: {reason: "applied on 1 parent(s), failed on 1: cannot find secret"}}
    - {status: {updateStatus: null, status: failed, lastSyncError: cannot find secret}}
