# Written by a model from the source that the deployer's package names, and model-labelled.
- kinds: [Application.argoproj.io]
  ready: {spec: {source: {repoURL: r, targetRevision: main}, destination: {name: in-cluster, namespace: a}}, status: {health: {status: Healthy}, sync: {status: Synced, revision: bbb, comparedTo: {source: {repoURL: r, targetRevision: main}, destination: {name: in-cluster, namespace: a}}}, operationState: {phase: Succeeded, syncResult: {revision: bbb}}}}
  alsoReady:
    - {status: {operationState: {phase: Failed, syncResult: {revision: aaa}}}}
    - {spec: {source: {directory: {recurse: false}}}}
    - {status: {sync: {comparedTo: {destination: {server: "https://kubernetes.default.svc"}}}}}
    - {status: {conditions: [{type: OrphanedResourceWarning}]}}
    - {metadata: {annotations: {argocd.argoproj.io/hydrate: normal}}}
  changed:
    - {spec: {source: {targetRevision: v2}}}
    - {spec: {source: {helm: {parameters: [{name: tag, value: "2"}]}}}}
    - {spec: {destination: {namespace: b}}}
    - {spec: {sources: [{repoURL: r}, {repoURL: s}]}}
    - {metadata: {annotations: {argocd.argoproj.io/refresh: hard}}}
    - {metadata: {annotations: {argocd.argoproj.io/hydrate: normal}}, spec: {sourceHydrator: {drySource: {repoURL: r}}}}
    - {operation: {sync: {revision: ccc}}}
  progress:
    - {status: {sync: {status: OutOfSync}}}
    - {status: {health: {status: Progressing}}}
    - {status: {operationState: {phase: Running}}}
  broken:
    - {status: {operationState: {phase: Failed}}}
    - {status: {health: {status: Degraded}}}
    - {status: {conditions: [{type: ComparisonError, message: no such path}]}}

- kinds: [ApplicationSet.argoproj.io]
  ready: {status: {conditions: [{type: ResourcesUpToDate, status: "True"}, {type: ErrorOccurred, status: "False"}]}}
  progress:
    - {status: {conditions: [{type: ResourcesUpToDate, status: "True"}, {type: RolloutProgressing, status: "True"}]}}
  broken:
    - {status: {conditions: [{type: ResourcesUpToDate, status: "False"}, {type: ErrorOccurred, status: "True"}]}}
