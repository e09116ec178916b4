# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [FlinkDeployment.flink.apache.org, FlinkSessionJob.flink.apache.org]
  ready: {spec: {job: {jarURI: a}}, status: {observedGeneration: 2, lifecycleState: STABLE, jobManagerDeploymentStatus: READY, jobStatus: {state: RUNNING}}}
  alsoReady:
    - {spec: {job: null}, status: {jobStatus: null}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {lifecycleState: DEPLOYED}}
    - {status: {jobStatus: {state: RECONCILING}}}
  broken:
    - {status: {reconciliationStatus: {state: ROLLED_BACK}}}
    - {status: {error: no such jar}}
