# Kind.group, then the verdict of `ready`, then objects. Each has generation 2.
Widget.example.com:
  met:
    - status: {conditions: [{type: Ready, status: "True"}, {type: BackupReady, status: "False"}, {type: Degraded, status: "False"}]}
    - status: {observedGeneration: "2", conditions: [{type: Available, status: "True"}, {type: Progressing, status: "True", reason: NewReplicaSetAvailable}]}
    - status: {conditions: [{type: Synced, status: "True"}]}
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
  pending:
    - {}
    - status: {observedGeneration: 2}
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
    - status: {conditions: [{type: Ready, status: "True"}], state: expanding}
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
  pending: [status: {phase: Running}, status: {conditions: [{type: Running, status: "True"}]}]
Application.argoproj.io:
  met: [status: {health: {status: Healthy}, sync: {status: Synced}}]
  pending: [status: {health: {status: Healthy}, sync: {status: OutOfSync}}, {operation: {sync: {revision: a}}, status: {health: {status: Healthy}, sync: {status: Synced}}}]
Rollout.argoproj.io:
  met: [status: {observedGeneration: "2", phase: Healthy, replicas: 1, updatedReplicas: 1, availableReplicas: 1}]
  pending:
    - status: {observedGeneration: "1", phase: Healthy, replicas: 1, updatedReplicas: 1, availableReplicas: 1}
  failed: [status: {phase: Degraded, abort: true}]
Workflow.argoproj.io:
  met: [status: {phase: Succeeded}]
  pending: [status: {phase: Running}]
  failed: [status: {phase: Error}]
CronWorkflow.argoproj.io:
  met: [{}]
  pending: [status: {conditions: [{type: SpecError, status: "True"}]}]
HelmRepository.source.toolkit.fluxcd.io:
  met: [spec: {type: oci}]
  pending: [status: {observedGeneration: -1}]
CertificateRequest.cert-manager.io:
  pending: [status: {conditions: [{type: Ready, status: "False", reason: Pending}]}]
  failed: [status: {conditions: [{type: Ready, status: "False", reason: Failed}]}]
HTTPRoute.gateway.networking.k8s.io:
  met:
    - spec: {parentRefs: [name: new]}
      status:
        parents:
          - {parentRef: {name: old}, controllerName: a, conditions: [{type: Accepted, status: "False", observedGeneration: 1}]}
          - {parentRef: {name: new}, controllerName: b, conditions: [{type: Accepted, status: "True", observedGeneration: 2}]}
  pending:
    - {spec: {parentRefs: [name: a, name: b]}, status: {parents: [{parentRef: {name: a}, conditions: [{type: Accepted, status: "True"}]}]}}
    - {spec: {parentRefs: [name: a]}, status: {parents: [{parentRef: {name: a}, conditions: [{type: Accepted, status: "True", observedGeneration: 1}]}]}}
Provider.pkg.crossplane.io:
  met: [status: {conditions: [{type: Installed, status: "True"}, {type: Healthy, status: "True"}]}]
  pending: [status: {conditions: [{type: Installed, status: "True"}]}]
Machine.cluster.x-k8s.io:
  met: [status: {phase: Running, conditions: [{type: Ready, status: "True"}]}]
  failed: [status: {phase: Failed, failureReason: InvalidConfiguration}]
ScaledObject.keda.sh:
  met: [status: {conditions: [{type: Ready, status: "True"}, {type: Active, status: "False"}]}]
  pending: [status: {conditions: [{type: Ready, status: "True"}, {type: Fallback, status: "True"}]}]
Cluster.postgresql.cnpg.io:
  met: [{spec: {instances: 2}, status: {phase: Cluster in healthy state, readyInstances: 2, conditions: [{type: Ready, status: "True"}]}}]
  pending: [{spec: {instances: 3}, status: {phase: Cluster in healthy state, readyInstances: 2, conditions: [{type: Ready, status: "True"}]}}]
Elasticsearch.elasticsearch.k8s.elastic.co:
  met: [{spec: {nodeSets: [count: 1, count: 2]}, status: {phase: Ready, health: green, availableNodes: 3}}]
  pending: [{spec: {nodeSets: [count: 2, count: 2]}, status: {phase: Ready, health: green, availableNodes: 3}}]
Subscription.operators.coreos.com:
  met: [status: {state: UpgradePending, installedCSV: a, conditions: [{type: InstallPlanPending, status: "True", reason: RequiresApproval}]}]
  pending: [status: {state: UpgradePending, conditions: [{type: InstallPlanPending, status: "True", reason: RequiresApproval}]}]
Route.route.openshift.io:
  met: [status: {ingress: [conditions: [{type: Admitted, status: "True"}]]}]
  pending: [status: {ingress: [conditions: [{type: Admitted, status: "False"}]]}]
ServiceMonitor.monitoring.coreos.com:
  met: [{}]
Prometheus.monitoring.coreos.com:
  pending: [{}, status: {conditions: [{type: Available, status: Degraded}, {type: Reconciled, status: "True"}]}]
VirtualService.networking.istio.io:
  met: [{}]
PipelineRun.tekton.dev:
  pending: [status: {conditions: [{type: Succeeded, status: Unknown}]}]
  failed: [status: {conditions: [{type: Succeeded, status: "False"}]}]
