# kpack, checked against its API types and controllers at bfa95d79a.

# A new commit or a new builder starts another build, so a failed one is not final for the image.
- apiVersion: kpack.io/v1alpha2
  kind: Image
  error: condition('Ready=False,reason=BuildFailed')
  current: condition('Ready')
  follow: false

- apiVersion: kpack.io/v1alpha2
  kind: Build
  failed: condition('Succeeded=False')
  current: condition('Succeeded')
  follow: false

# A builder that cannot be updated stays Ready with its earlier image.
- apiVersion: kpack.io/v1alpha2
  kind: [Builder, ClusterBuilder]
  current: "!condition('UpToDate=False') && condition('Ready')"
  follow: false

- apiVersion: kpack.io/v1alpha2
  kind: [ClusterStack, ClusterStore, ClusterLifecycle, Buildpack, ClusterBuildpack, SourceResolver]
  current: condition('Ready')
  follow: false
