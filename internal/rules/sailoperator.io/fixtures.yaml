# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [Istio.sailoperator.io, IstioRevision.sailoperator.io, IstioCNI.sailoperator.io, ZTunnel.sailoperator.io]
  ready: {status: {observedGeneration: 2, state: Healthy, conditions: [{type: Reconciled, status: "True"}, {type: Ready,
    status: "True"}]}}
  alsoReady:
    - {status: {conditions: [{type: Reconciled, status: "True"}, {type: Ready, status: "True"}, {type: DependenciesHealthy,
        status: "True"}, {type: InUse, status: "False"}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {state: IstiodNotReady, conditions: [{type: Reconciled, status: "True"}, {type: Ready, status: "False",
        reason: IstiodNotReady, message: "not all istiod pods are ready"}]}}
    - {status: {state: IstioCNINotHealthy, conditions: [{type: Reconciled, status: "True"}, {type: Ready, status: "True"},
        {type: DependenciesHealthy, status: "False", reason: IstioCNINotHealthy}]}}
    - {status: {state: ActiveRevisionNotFound, conditions: [{type: Reconciled, status: "False",
        reason: ActiveRevisionNotFound}]}}
  mayClear:
    - {status: {state: ReconcileError, conditions: [{type: Reconciled, status: "False", reason: ReconcileError,
        message: "validation error"}, {type: Ready, status: "Unknown"}]}}
- kinds: [IstioRevisionTag.sailoperator.io]
  ready: {status: {observedGeneration: 2, state: NotReferencedByAnything, conditions: [{type: Reconciled, status: "True"},
    {type: InUse, status: "False", reason: NotReferencedByAnything}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {state: RefNotFound, conditions: [{type: Reconciled, status: "False", reason: RefNotFound}]}}
  mayClear:
    - {status: {state: NameAlreadyExists, conditions: [{type: Reconciled, status: "False", reason: NameAlreadyExists}]}}
