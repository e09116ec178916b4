# Written from the API that certificates.go names, and model-labelled. rules_test.go describes the form.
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
    - {status: {conditions: [{type: Ready, status: "False", reason: Pending}]}}
  failed:
    - {status: {conditions: [{type: Denied, status: "True"}]}}
    - {status: {conditions: [{type: InvalidRequest, status: "True"}]}}
    - {status: {conditions: [{type: Ready, status: "False", reason: Failed}]}}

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
