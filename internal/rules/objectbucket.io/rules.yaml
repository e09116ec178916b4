# Bucket claims, as Rook serves them, checked against lib-bucket-provisioner's API types and controller at 5164e37.
# The API has a phase Failed, but the controller leaves a claim Pending and retries.
- apiVersion: objectbucket.io/v1alpha1
  kind: ObjectBucketClaim
  current: status.phase == 'Bound'
  follow: false
