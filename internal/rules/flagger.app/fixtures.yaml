# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [MetricTemplate.flagger.app, AlertProvider.flagger.app]
  static: true
