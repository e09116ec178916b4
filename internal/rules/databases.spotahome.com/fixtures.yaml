# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [RedisFailover.databases.spotahome.com]
  static: true
