# Karmada, checked against its API types and controller at f8fdd02df.

# Only a service of the type CrossCluster is handled by Karmada itself.
- apiVersion: networking.karmada.io/v1alpha1
  kind: MultiClusterService
  current: >-
    (!('CrossCluster' in spec.types) || condition('ServiceApplied')) &&
    says(!('LoadBalancer' in spec.types) || status.?loadBalancer.?ingress.hasValue(), 'it has no load balancer address')
  follow: false
