# The Knative operator, checked against its API types and reconcilers at b4f2c2549.
- apiVersion: operator.knative.dev/v1beta1
  kind: [KnativeServing, KnativeEventing]
  # The operator refuses a version that it cannot move to from the installed one.
  error: condition('VersionMigrationEligible=False')
  current: condition('Ready')
