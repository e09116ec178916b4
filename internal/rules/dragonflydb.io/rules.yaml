# The Dragonfly operator, checked against its API types and controllers at b28637d78.
# Earlier releases write the phase in lower case, and keep it during a rolling update.
- apiVersion: dragonflydb.io/v1alpha1
  kind: Dragonfly
  current: status.phase in ['Ready', 'ready'] && says(!status.?isRollingUpdate.orValue(false), 'it is in a rolling update')
