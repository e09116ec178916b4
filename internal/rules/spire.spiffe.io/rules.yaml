# SPIRE's controller manager, checked against its API types and reconcilers at 430567cc0.

# It gets no status while all its counts are zero, as when it selects nothing yet.
- apiVersion: spire.spiffe.io/v1alpha1
  kind: ClusterSPIFFEID
  current: >-
    says(status.?stats.?podEntryRenderFailures.orValue(0) == 0, 'its templates cannot be rendered for some pods') &&
    says(status.?stats.?entryFailures.orValue(0) == 0, 'the SPIRE server has not taken some of its entries')
  follow: false

# The field "set" is true only after the pass that creates the entry, so it is not asked for.
- apiVersion: spire.spiffe.io/v1alpha1
  kind: ClusterStaticEntry
  current: >-
    says(status.rendered == true, 'no entry could be made from it') &&
    says(!status.?masked.orValue(false), 'another resource declares the same entry and takes precedence')
  follow: false

- apiVersion: spire.spiffe.io/v1alpha1
  kind: ClusterFederatedTrustDomain
  current: "true"
  follow: false
