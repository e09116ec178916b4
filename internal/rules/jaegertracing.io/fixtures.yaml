# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [Jaeger.jaegertracing.io]
  ready: {status: {phase: Running, version: 1.65.0}}
  progress:
    - {status: {phase: ""}}
  broken:
    - {status: {phase: Failed}}
