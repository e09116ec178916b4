# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [InnoDBCluster.mysql.oracle.com]
  ready: {spec: {instances: 3}, status: {cluster: {status: ONLINE, onlineInstances: 3}}}
  progress:
    - {status: {cluster: {status: PENDING, onlineInstances: 0}}}
    - {status: {cluster: {onlineInstances: 1}}}
  broken:
    - {status: {cluster: {status: ONLINE_PARTIAL, onlineInstances: 2}}}
  mayClear:
    - {status: {cluster: {status: INVALID, onlineInstances: 0}}}
- kinds: [MySQLBackup.mysql.oracle.com]
  ready: {status: {status: Completed}}
  progress:
    - {status: {status: Running}}
  broken:
    - {status: {status: Error}}
