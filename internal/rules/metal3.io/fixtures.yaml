# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [BareMetalHost.metal3.io]
  ready:
    spec: {online: true, image: {url: "http://images.example/a.qcow2"}}
    status:
      operationalStatus: OK
      errorMessage: ""
      poweredOn: true
      provisioning: {state: provisioned, image: {url: "http://images.example/a.qcow2"}}
  alsoReady:
    - {spec: {image: null}, status: {provisioning: {state: available, image: {url: ""}}}}
    - {spec: {online: false}, status: {poweredOn: false, provisioning: {state: ready, image: {url: ""}}}}
    - {spec: {image: null, externallyProvisioned: true}, status: {provisioning: {state: externally provisioned, image: null}}}
  changed: [{spec: {image: {url: "http://images.example/b.qcow2"}}}, {spec: {customDeploy: {method: install_coreos}}}]
  progress:
    - {status: {provisioning: {state: inspecting, image: {url: ""}}}}
    - {status: {provisioning: {state: available, image: {url: ""}}}}
    - {status: {poweredOn: false}}
    - {status: {operationalStatus: servicing}}
  paused: [{metadata: {annotations: {baremetalhost.metal3.io/paused: ""}}}, {status: {operationalStatus: detached}}]
  broken: [{status: {operationalStatus: error, errorType: power management error, errorMessage: the BMC did not answer}}]
