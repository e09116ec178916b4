# Written from the API that crossplane.go names, and model-labelled. rules_test.go describes the form.
- kinds: [Provider.pkg.crossplane.io, Configuration.pkg.crossplane.io, Function.pkg.crossplane.io]
  ready: {spec: {package: "p:2"}, status: {currentIdentifier: "p:2", conditions: [{type: Installed, status: "True"}, {type: Healthy, status: "True"}]}}
  changed:
    - {spec: {package: "p:3"}}
  progress:
    - {status: {conditions: [{type: Installed, status: "True"}]}}
  broken:
    - {status: {conditions: [{type: Installed, status: "True"}, {type: Healthy, status: "False"}]}}

- kinds: [CompositeResourceDefinition.apiextensions.crossplane.io]
  ready: {status: {conditions: [{type: Established, status: "True"}]}}
  progress:
    - {status: {conditions: [{type: Established, status: "Unknown"}]}}
  broken:
    - {status: {conditions: [{type: Established, status: "False", reason: Error}]}}
  changed:
    - {spec: {claimNames: {kind: Claim}}}

- kinds: [DeploymentRuntimeConfig.pkg.crossplane.io, ControllerConfig.pkg.crossplane.io, ImageConfig.pkg.crossplane.io, Composition.apiextensions.crossplane.io, CompositionRevision.apiextensions.crossplane.io, EnvironmentConfig.apiextensions.crossplane.io]
  static: true

- kinds: [ProviderConfig.helm.crossplane.io, ClusterProviderConfig.helm.crossplane.io, ProviderConfigUsage.helm.crossplane.io, ProviderConfig.aws.upbound.io, ClusterProviderConfig.aws.upbound.io, ProviderConfigUsage.aws.upbound.io]
  static: true
  alsoReady:
    - {status: {users: 4}}
  broken:
    - {status: {conditions: [{type: Ready, status: "False"}]}}
