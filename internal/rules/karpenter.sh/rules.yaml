# Karpenter, checked against its API types at 226646810.
- apiVersion: karpenter.sh/v1
  kind: [NodeClaim, NodePool]
  current: condition('Ready') && !condition('DisruptionReason') && !condition('Disrupting')
