# The general rule. Kind.group, then the verdict of `ready`, then objects. Each has generation 2.
Widget.example.com:
  met:
    - status: {conditions: [{type: Ready, status: "True"}, {type: BackupReady, status: "False"}, {type: Degraded, status: "False"}]}
    - status: {observedGeneration: "2", conditions: [{type: Available, status: "True"}, {type: Progressing, status: "True", reason: NewReplicaSetAvailable}]}
    - status: {conditions: {Ready: {status: "True"}}}
    - status: {conditions: [{type: Ready, status: "False", lastTransitionTime: "2030-01-01T00:00:00Z"}, {type: Ready, status: "True", lastTransitionTime: "2030-01-02T00:00:00Z"}]}
    - status: {conditions: [{type: Stalled, status: "True", observedGeneration: 1}, {type: Ready, status: "True", observedGeneration: 2}]}
    - status: {phase: Running}
    - status: {state: READY}
    - status: {health: {status: Healthy}}
    - status: {ready: true}
    - status: {jobStatus: {state: RUNNING}, lastUpdateStatus: Failed}
    - status: {conditions: [{type: WidgetReady, status: "True"}]}
    - status: {conditions: [{type: RemoteSynced, status: "True"}]}
    - status: {conditions: [{type: ACK.ResourceSynced, status: "True"}]}
    - status: {ancestors: [{conditions: [{type: Accepted, status: "True"}]}]}
    - {spec: {replicas: 2}, status: {replicas: 2, readyReplicas: 2}}
    - status: {phase: UPDATE_COMPLETE}
    - status: {phase: WidgetReady}
    - status: {conditions: [{type: Ready, status: "True"}], phase: Listening}
    - status: {applied: true}
    - status: {readyNodes: 3, desiredNodes: 3}
    - status: {instances: [{name: a, replicas: 2, readyReplicas: 2, updatedReplicas: 2}]}
    - status: {printableStatus: Running}
    - status: {conditions: [{type: Ready, status: "True", reason: NoError}], lastError: it was slow once, proxy: {state: pending}}
    - {spec: {version: "8.0"}, status: {phase: Ready, version: 8.0.35-debian}}
    - {spec: {replicas: 4}, status: {readyReplicas: 4, updatedReplicas: 1, expectedUpdatedReplicas: 1, currentRevision: a, updateRevision: b}}
  pending:
    - {}
    - status: {phase: RollbackComplete}
    - status: {phase: DELETE_COMPLETE}
    - status: {phase: UPDATE_ROLLBACK_COMPLETE}
    - status: {phase: UninstallComplete}
    - status: {phase: ValidationSucceeded}
    - status: {phase: PreflightSuccessful}
    - status: {conditions: [{type: Accepted, status: "True"}]}
    - status: {conditions: [{type: Complete, status: "True", reason: JobFailed}]}
    - status: {conditions: [{type: Ready, status: "True", reason: Upgrading}]}
    - status: {state: ready, ready: 2, size: 3}
    - status: {scale: {statusReplicas: 1/2}}
    - status: {instances: [{replicas: 2, readyReplicas: 2}, {replicas: 2, readyReplicas: 2, updatedReplicas: 1}]}
    - status: {phase: Running, components: {store: {state: Failed}}}
    - status: {phase: Ready, syncError: denied}
    - status: {phase: Ready, lastReconciledGeneration: 1}
    - status: {phase: Ready, currentRevision: a, updateRevision: b}
    - {spec: {version: 8.1.0}, status: {health: green, version: 8.0.3}}
    - {spec: {image: "db:2"}, status: {phase: Ready, image: "db:1"}}
    - {spec: {forProvider: {region: a}}, status: {atProvider: {state: available}, conditions: [{type: Synced, status: "True", lastTransitionTime: "2000-01-01T00:00:00Z"}]}}
    - status: {observedGeneration: 2}
    - status: {conditions: [{type: Synced, status: "True"}]}
    - status: {colour: teal}
    - status: {observedGeneration: 1, phase: Ready}
    - status: {conditions: [{type: Ready, status: "True", observedGeneration: 1}]}
    - status: {conditions: [{type: Available, status: "True", observedGeneration: 1}]}
    - status: {conditions: [{type: Ready, status: Unknown}], phase: Running}
    - status: {conditions: [{type: Ready, status: "True"}, {type: Synced, status: "False"}]}
    - status: {conditions: [{type: Ready, status: "True"}, {type: Reconciling, status: "True"}]}
    - status: {conditions: [{type: Ready, status: "True"}, {type: ReconcileError, status: "True"}]}
    - status: {conditions: [{type: Ready, status: "True"}], phase: Upgrading}
    - status: {conditions: [{type: Initialized, status: "True"}]}
    - status: {conditions: [{type: Accepted, status: "True"}, {type: DatabaseReady, status: "False"}]}
    - status: {conditions: [{type: DatabaseReady, status: "True"}]}
    - status: {state: All components are ready}
    - status: {conditions: [{type: Available, status: "True"}], phase: Listening}
    - status: {phase: NotReady}
    - status: {phase: Failed}
    - status: {phase: Setting up}
    - status: {phase: Running, health: red}
    - status: {phase: Running, error: disk full}
    - status: {phase: Running, ready: false}
    - {spec: {replicas: 3}, status: {phase: Running, readyReplicas: 2}}
    - {spec: {suspend: true}, status: {phase: Ready}}
  failed:
    - status: {conditions: [{type: Stalled, status: "True"}, {type: Ready, status: "False"}]}
TrainingJob.example.com:
  met: [status: {phase: Succeeded}]
  pending: [status: {phase: Running}, status: {phase: Accepted}, status: {conditions: [{type: Running, status: "True"}]}]
