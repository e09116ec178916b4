# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [MigrationPolicy.migrations.kubevirt.io]
  static: true
