# The VictoriaMetrics operator, checked against its API types and controllers at d0d258c86 and back to v0.42.0.

# Before v0.50 three kinds had names of their own for updateStatus. The operator goes on trying after "failed".
- apiVersion: operator.victoriametrics.com/v1beta1
  kind: [VMAgent, VMAlert, VMAlertmanager, VMAnomaly, VMAuth, VMCluster, VMDistributed, VMSingle, VLAgent, VLCluster,
    VLDistributed, VLSingle, VLogs, VTCluster, VTSingle]
  paused: isPaused()
  current: >-
    has(status.clusterStatus) && !has(status.updateStatus) ? status.clusterStatus == 'operational' :
    has(status.singleStatus) && !has(status.updateStatus) ? status.singleStatus == 'operational' :
    has(status.status) ? status.status == 'operational' : status.updateStatus == 'operational'

# These get a status only from an agent or a server that selects them, so they pass without one. A reason beside "operational"
# says that some of those refused it. Before v0.51 the fields were status and lastSyncError.
- apiVersion: operator.victoriametrics.com/v1beta1
  kind: [VMAlertmanagerConfig, VMAnomalyConfig, VMNodeScrape, VMPodScrape, VMProbe, VMRule, VMScrapeConfig, VMServiceScrape,
    VMStaticScrape, VMUser]
  current: >-
    status.?updateStatus.orValue('operational') == 'operational' && status.?status.orValue('operational') == 'operational' &&
    says(!has(status.reason), 'not all that select it have accepted it')
  message: "has(status.lastSyncError) ? status.lastSyncError : status.reason"
  follow: false
