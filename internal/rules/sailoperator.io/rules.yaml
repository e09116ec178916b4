# The Sail operator for Istio, checked against its API types and controllers at 328df99dc.
- apiVersion: sailoperator.io/v1
  kind: [Istio, IstioRevision, IstioCNI, ZTunnel]
  error: &error condition('Reconciled=False,reason=ReconcileError') || condition('Reconciled=False,reason=NameAlreadyExists')
  current: >-
    condition('Reconciled') && condition('Ready') && (!reports('DependenciesHealthy') || condition('DependenciesHealthy'))
  # An Istio copies the conditions of its revision, which are those of the earlier spec for a moment.
  settle: 2s
  follow: false

# A tag that no workload uses yet is ready, though its state is not Healthy.
- apiVersion: sailoperator.io/v1
  kind: IstioRevisionTag
  error: *error
  current: condition('Reconciled')
  follow: false
