# Chaos Mesh, checked against its API types and controllers at 608b61e7c.
# An experiment is ready while its fault is in every target, and also once it has run its time and they have all recovered.
# The kinds are named, since PodNetworkChaos and its like are internal and have another status.
- apiVersion: chaos-mesh.org/v1alpha1
  kind:
    - AWSChaos
    - AzureChaos
    - BlockChaos
    - DNSChaos
    - GCPChaos
    - HTTPChaos
    - IOChaos
    - JVMChaos
    - KernelChaos
    - NetworkChaos
    - PhysicalMachineChaos
    - PodChaos
    - StressChaos
    - TimeChaos
  paused: condition('Paused')
  # AllRecovered is also True of targets that the fault never reached. Older releases do not count injections.
  current: >-
    condition('Selected') &&
    (status.experiment.desiredPhase == 'Stop' ? condition('AllRecovered') &&
    says(status.experiment.containerRecords.all(r, r.?injectedCount.orValue(1) > 0), 'it stopped with a target not reached') :
    condition('AllInjected'))
  follow: false

# A workflow that was aborted is Accomplished too.
- apiVersion: chaos-mesh.org/v1alpha1
  kind: Workflow
  failed: says(metadata.annotations['workflow.chaos-mesh.org/abort'] == 'true', 'it was aborted')
  current: condition('Accomplished')
  follow: false

- apiVersion: chaos-mesh.org/v1alpha1
  kind: StatusCheck
  failed: condition('FailureThresholdExceed')
  current: condition('SuccessThresholdExceed')
  follow: false

- apiVersion: chaos-mesh.org/v1alpha1
  kind: [Schedule, PhysicalMachine]
  current: "true"
