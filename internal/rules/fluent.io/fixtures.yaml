# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [Fluentd.fluentd.fluent.io]
  ready: {status: {state: active, messages: all matched cfgs is valid}}
  progress:
    - {status: {state: inactive, messages: all matched cfgs is invalid}}
  broken:
    - {status: {messages: "part of the cfgs are invalid. Invalid cfgs: FluentdConfig-logs-app"}}
- kinds: [FluentdConfig.fluentd.fluent.io, ClusterFluentdConfig.fluentd.fluent.io]
  needsNoStatus: true
  ready: {status: {state: valid}}
  progress:
    - {status: {state: invalid, messages: secret not found}}
- kinds: [ClusterInput.fluentd.fluent.io, Input.fluentd.fluent.io, ClusterFilter.fluentd.fluent.io, Filter.fluentd.fluent.io,
    ClusterOutput.fluentd.fluent.io, Output.fluentd.fluent.io]
  static: true
- kinds: [ClusterFluentBitConfig.fluentbit.fluent.io, FluentBitConfig.fluentbit.fluent.io, ClusterInput.fluentbit.fluent.io,
    ClusterFilter.fluentbit.fluent.io, Filter.fluentbit.fluent.io, ClusterOutput.fluentbit.fluent.io,
    Output.fluentbit.fluent.io, ClusterParser.fluentbit.fluent.io, Parser.fluentbit.fluent.io,
    ClusterMultilineParser.fluentbit.fluent.io, MultilineParser.fluentbit.fluent.io]
  static: true
