# Metal3's bare metal operator, checked against its API types and controller at 02aa5059e.

# A host is ready when it has settled where its spec asks: available, or provisioned with that image. One that is offline is
# not provisioned. Errors are retried, and a slow BMC can cause them, so none fails a wait.
# Earlier releases say ready for available.
- apiVersion: metal3.io/v1alpha1
  kind: BareMetalHost
  stale: >-
    says(status.provisioning.state == 'provisioned' &&
    (spec.?image.?url.orValue('') != status.provisioning.?image.?url.orValue('') ||
    spec.?customDeploy.?method.orValue('') != status.provisioning.?customDeploy.?method.orValue('')),
    'it is provisioned with an earlier image')
  paused: >-
    says('baremetalhost.metal3.io/paused' in metadata.annotations, 'it has the paused annotation') ||
    status.operationalStatus == 'detached'
  current: >-
    status.operationalStatus == 'OK' &&
    status.provisioning.state in ['available', 'ready', 'provisioned', 'externally provisioned'] &&
    says(!(status.provisioning.state in ['available', 'ready'] && spec.?online.orValue(false) &&
    spec.?image.?url.orValue('') + spec.?customDeploy.?method.orValue('') != ''), 'its provisioning has not started') &&
    says(status.poweredOn == spec.?online.orValue(false), 'its power is not yet as its spec asks')
  message: status.errorMessage
  follow: false
