# The OpenFeature operator, checked against its API types and controllers at 90d373fd1.
# Flagd has no rule: it runs pods, and has no status to show that the operator has seen it.
- apiVersion: core.openfeature.dev/v1beta1
  kind: [FeatureFlag, FeatureFlagSource, InProcessConfiguration, FeatureFlagConfiguration, FlagSourceConfiguration]
  current: "true"
  follow: false
