# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [FeatureFlag.core.openfeature.dev, FeatureFlagSource.core.openfeature.dev, InProcessConfiguration.core.openfeature.dev,
    FeatureFlagConfiguration.core.openfeature.dev, FlagSourceConfiguration.core.openfeature.dev]
  static: true
