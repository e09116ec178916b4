# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [Order.acme.cert-manager.io, Challenge.acme.cert-manager.io]
  ready: {status: {state: valid}}
  progress:
    - {status: {state: pending}}
    - {status: {state: ready}}
    - {status: {state: processing}}
  failed:
    - {status: {state: invalid}}
    - {status: {state: expired}}
    - {status: {state: errored}}
