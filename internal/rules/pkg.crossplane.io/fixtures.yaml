# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [Provider.pkg.crossplane.io, Configuration.pkg.crossplane.io, Function.pkg.crossplane.io]
  ready: {spec: {package: "p:2"}, status: {currentIdentifier: "p:2", conditions: [{type: Installed, status: "True"}, {type: Healthy, status: "True"}]}}
  changed:
    - {spec: {package: "p:3"}}
  progress:
    - {status: {conditions: [{type: Installed, status: "True"}]}}
  broken:
    - {status: {conditions: [{type: Installed, status: "True"}, {type: Healthy, status: "False"}]}}

- kinds: [DeploymentRuntimeConfig.pkg.crossplane.io, ControllerConfig.pkg.crossplane.io, ImageConfig.pkg.crossplane.io]
  static: true

- kinds: [ProviderRevision.pkg.crossplane.io]
  ready: {status: {conditions: [{type: RevisionHealthy, status: "True"}, {type: RuntimeHealthy, status: "True"}]}}
  alsoReady:
    - {status: {conditions: [{type: Healthy, status: "True"}]}}
  progress:
    - {status: {conditions: [{type: RevisionHealthy, status: "True"}, {type: RuntimeHealthy, status: "False"}]}}
