# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [ClusterSPIFFEID.spire.spiffe.io]
  needsNoStatus: true
  ready: {status: {stats: {podsSelected: 3, entriesToSet: 2, entriesMasked: 1, entryFailures: 0, podEntryRenderFailures: 0}}}
  progress:
    - {status: {stats: {entryFailures: 1}}}
  broken:
    - {status: {stats: {podEntryRenderFailures: 3}}}
- kinds: [ClusterStaticEntry.spire.spiffe.io]
  ready: {status: {rendered: true, masked: false, set: true}}
  alsoReady:
    - {status: {set: false}}
  progress:
    - {status: {masked: true, set: false}}
  broken:
    - {status: {rendered: false, set: false}}
- kinds: [ClusterFederatedTrustDomain.spire.spiffe.io]
  static: true
