# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [ClusterExtension.olm.operatorframework.io]
  ready: {status: {conditions: [{type: Installed, status: "True", reason: Succeeded, observedGeneration: 2}, {type: Progressing,
    status: "True", reason: Succeeded, observedGeneration: 2}, {type: Deprecated, status: "False", observedGeneration: 2}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: [{type: Installed, status: "False", reason: Absent, observedGeneration: 2}, {type: Progressing,
        status: "True", reason: RollingOut, observedGeneration: 2}]}}
    - {status: {conditions: [{type: Installed, status: "True", reason: Succeeded, observedGeneration: 2}, {type: Progressing,
        status: "True", reason: Succeeded, observedGeneration: 2}, {type: Available, status: "False", reason: ProbeFailure,
        observedGeneration: 2}]}}
  broken:
    - {status: {conditions: [{type: Installed, status: "True", reason: Succeeded, observedGeneration: 2}, {type: Progressing,
        status: "True", reason: Retrying, message: "no bundles found for package", observedGeneration: 2}]}}
  mayClear:
    - {status: {conditions: [{type: Installed, status: "True", reason: Succeeded, observedGeneration: 2}, {type: Progressing,
        status: "False", reason: Blocked, observedGeneration: 2}]}}
    - {status: {conditions: [{type: Installed, status: "True", reason: Succeeded, observedGeneration: 2}, {type: Progressing,
        status: "False", reason: InvalidConfiguration, observedGeneration: 2}]}}
    - {status: {conditions: [{type: Installed, status: "True", reason: Succeeded, observedGeneration: 2}, {type: Progressing,
        status: "False", reason: ProgressDeadlineExceeded, observedGeneration: 2}]}}
- kinds: [ClusterCatalog.olm.operatorframework.io]
  ready: {status: {conditions: [{type: Serving, status: "True", reason: Available, observedGeneration: 2}, {type: Progressing,
    status: "True", reason: Succeeded, observedGeneration: 2}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: [{type: Serving, status: "True", reason: Available, observedGeneration: 2}, {type: Progressing,
        status: "True", reason: Retrying, message: "error pulling image", observedGeneration: 2}]}}
  paused:
    - {spec: {availabilityMode: Unavailable}, status: {conditions: [{type: Progressing, status: "True", reason: Succeeded,
        observedGeneration: 2}, {type: Serving, status: "False", reason: UserSpecifiedUnavailable, observedGeneration: 2}]}}
  mayClear:
    - {status: {conditions: [{type: Progressing, status: "False", reason: Blocked, message: "error parsing image reference",
        observedGeneration: 2}]}}
