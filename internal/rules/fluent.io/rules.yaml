# The Fluent operator, checked against its API types and controllers at 00625bfda.
# FluentBit and Collector have no rule: they run pods, and have no status to show that the operator has seen them.

# It is still active when some of the configurations that it selects are invalid and left out.
- apiVersion: fluentd.fluent.io/v1alpha1
  kind: Fluentd
  current: >-
    status.state == 'active' &&
    says(!status.?messages.orValue('').startsWith('part of the cfgs are invalid'), 'some of its configuration is left out')
  message: status.messages

# These get a status only from a Fluentd that selects them. A missing Secret also makes one invalid.
- apiVersion: fluentd.fluent.io/v1alpha1
  kind: [FluentdConfig, ClusterFluentdConfig]
  current: status.?state.orValue('valid') == 'valid'
  message: status.messages
  follow: false

- apiVersion: fluentd.fluent.io/v1alpha1
  kind: [ClusterInput, Input, ClusterFilter, Filter, ClusterOutput, Output]
  current: "true"
  follow: false

- apiVersion: fluentbit.fluent.io/v1alpha2
  kind: [ClusterFluentBitConfig, FluentBitConfig, ClusterInput, ClusterFilter, Filter, ClusterOutput, Output, ClusterParser,
    Parser, ClusterMultilineParser, MultilineParser]
  current: "true"
  follow: false
