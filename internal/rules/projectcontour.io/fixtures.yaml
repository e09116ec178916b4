# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [HTTPProxy.projectcontour.io, ExtensionService.projectcontour.io]
  ready: {status: {conditions: [{type: Valid, status: "True", reason: Valid, observedGeneration: 2}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: null, currentStatus: NotReconciled, description: Waiting for controller}}
  broken:
    - status:
        conditions:
          - type: Valid
            status: "False"
            reason: ErrorPresent
            message: At least one error present, see Errors for details
            observedGeneration: 2
            errors: [{type: ServiceError, status: "True", reason: ServiceUnresolvedReference, message: service not found}]
- kinds:
    - TLSCertificateDelegation.projectcontour.io
    - ContourConfiguration.projectcontour.io
    - ContourDeployment.projectcontour.io
  static: true
