# Written by a model from the source that the deployer's package names, and model-labelled.
- kinds: [Kustomization.kustomize.toolkit.fluxcd.io, HelmRelease.helm.toolkit.fluxcd.io, GitRepository.source.toolkit.fluxcd.io, OCIRepository.source.toolkit.fluxcd.io, HelmChart.source.toolkit.fluxcd.io, Bucket.source.toolkit.fluxcd.io, HelmRepository.source.toolkit.fluxcd.io]
  ready: {status: {observedGeneration: 2, conditions: [{type: Ready, status: "True"}]}}
  progress:
    - {status: {conditions: [{type: Ready, status: "Unknown", reason: Progressing}]}}
    - {status: {conditions: [{type: Ready, status: "True"}, {type: Reconciling, status: "True"}]}}
    - {spec: {suspend: true}}
  broken:
    - {status: {conditions: [{type: Ready, status: "False", reason: Error}]}}
  changed:
    - {metadata: {generation: 3}}
    - {metadata: {annotations: {reconcile.fluxcd.io/requestedAt: b}}, status: {lastHandledReconcileAt: a}}
    - {metadata: {generation: 3}, status: {conditions: [{type: Stalled, status: "True"}, {type: Ready, status: "False"}]}}
    - {metadata: {generation: 3}, status: {conditions: [{type: Ready, status: "True", observedGeneration: 3}]}}
  alsoReady:
    - {metadata: {annotations: {reconcile.fluxcd.io/requestedAt: a}}, status: {lastHandledReconcileAt: a}}
  failed:
    - {status: {conditions: [{type: Stalled, status: "True"}, {type: Ready, status: "False"}]}}

- kinds: [ResourceSet.fluxcd.controlplane.io, FluxInstance.fluxcd.controlplane.io]
  ready: {status: {conditions: [{type: Ready, status: "True", observedGeneration: 2}]}}
  progress:
    - {status: {conditions: [{type: Ready, status: "Unknown", reason: Progressing, observedGeneration: 2}]}}
  broken:
    - {status: {conditions: [{type: Ready, status: "False", reason: ReconciliationFailed, observedGeneration: 2}]}}
  changed:
    - {metadata: {generation: 3}}
    - {metadata: {annotations: {reconcile.fluxcd.io/requestedAt: b}}, status: {lastHandledReconcileAt: a}}
  failed:
    - {status: {conditions: [{type: Stalled, status: "True", observedGeneration: 2}, {type: Ready, status: "False", observedGeneration: 2}]}}

- kinds: [HelmRepository.source.toolkit.fluxcd.io]
  needsNoStatus: true
  ready: {spec: {type: oci}, status: {observedGeneration: null}}
  progress:
    - {spec: {type: default}}

- kinds: [HelmRelease.helm.toolkit.fluxcd.io, GitRepository.source.toolkit.fluxcd.io, OCIRepository.source.toolkit.fluxcd.io, HelmChart.source.toolkit.fluxcd.io, Bucket.source.toolkit.fluxcd.io, HelmRepository.source.toolkit.fluxcd.io, ExternalArtifact.source.toolkit.fluxcd.io]
  ready: {status: {observedGeneration: 2, conditions: [{type: Ready, status: "True"}]}}
  progress:
    - {status: {conditions: [{type: Ready, status: "Unknown", reason: Progressing}]}}
  changed:
    - {metadata: {generation: 3}, status: {conditions: [{type: Stalled, status: "True", observedGeneration: 3}, {type: Ready, status: "False", observedGeneration: 3}]}}
