# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [Certificate.cert-manager.io]
  ready: {status: {conditions: [{type: Ready, status: "True", observedGeneration: 2}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: [{type: Ready, status: "True", observedGeneration: 2}, {type: Issuing, status: "True", observedGeneration: 2}]}}
  broken:
    - {status: {conditions: [{type: Ready, status: "False", reason: Expired}, {type: Issuing, status: "False", reason: Failed}]}}

- kinds: [Issuer.cert-manager.io, ClusterIssuer.cert-manager.io]
  ready: {status: {conditions: [{type: Ready, status: "True", observedGeneration: 2}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: [{type: Ready, status: "Unknown"}]}}
  broken:
    - {status: {conditions: [{type: Ready, status: "False"}]}}

- kinds: [CertificateRequest.cert-manager.io]
  ready: {status: {conditions: [{type: Approved, status: "True"}, {type: Ready, status: "True"}]}}
  progress:
    - {status: {conditions: [{type: Approved, status: "True"}]}}
    - {status: {conditions: [{type: Ready, status: "False", reason: Pending, message: Waiting on certificate issuance}]}}
  mayClear:
    - {status: {conditions: [{type: Ready, status: "False", reason: Pending, message: 'Referenced "Issuer" not found: no selff'}]}}
  failed:
    - {status: {conditions: [{type: Denied, status: "True"}]}}
    - {status: {conditions: [{type: InvalidRequest, status: "True"}]}}
    - {status: {conditions: [{type: Ready, status: "False", reason: Failed}]}}
