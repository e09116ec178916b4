# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [Kibana.kibana.k8s.elastic.co, ApmServer.apm.k8s.elastic.co, EnterpriseSearch.enterprisesearch.k8s.elastic.co,
    ElasticMapsServer.maps.k8s.elastic.co, PackageRegistry.packageregistry.k8s.elastic.co]
  ready: {spec: {version: 8.15.0, count: 2}, status: {health: green, availableNodes: 2, version: 8.15.0, observedGeneration: 2}}
  alsoReady:
    - {status: {associationStatus: Established}}
    - {status: {version: null, observedGeneration: null}}
  changed:
    - {metadata: {generation: 3}}
    - {spec: {version: 8.16.0}}
  progress:
    - {status: {health: red, availableNodes: null}}
    - {status: {availableNodes: 1}}
    - {status: {associationStatus: Pending}}
    - {status: {elasticsearchAssociationStatus: Pending}}
  broken:
    - {status: {kibanaAssociationStatus: Failed}}
  paused:
    - {metadata: {annotations: {eck.k8s.elastic.co/managed: "false"}}}
    - {status: {conditions: [{type: OrchestrationPaused, status: "True"}]}}
- kinds: [Beat.beat.k8s.elastic.co, Agent.agent.k8s.elastic.co]
  ready: {spec: {version: 8.15.0}, status: {health: green, availableNodes: 3, expectedNodes: 3, version: 8.15.0,
    observedGeneration: 2}}
  changed:
    - {metadata: {generation: 3}}
    - {spec: {version: 8.16.0}}
  progress:
    - {status: {health: yellow, availableNodes: 2}}
  paused:
    - {metadata: {annotations: {eck.k8s.elastic.co/managed: "false"}}}
- kinds: [Logstash.logstash.k8s.elastic.co]
  ready: {spec: {version: 8.15.0, count: 2}, status: {health: green, availableNodes: 2, expectedNodes: 2, version: 8.15.0,
    observedGeneration: 2}}
  alsoReady:
    - {status: {health: null}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {health: red}}
    - {status: {health: null, availableNodes: 1}}
- kinds: [StackConfigPolicy.stackconfigpolicy.k8s.elastic.co]
  ready: {status: {phase: Ready, ready: 2, resources: 2, observedGeneration: 2}}
  alsoReady:
    - {status: {ready: null, resources: null}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {phase: ApplyingChanges, ready: 1}}
    - {status: {ready: 1}}
  broken:
    - {status: {phase: Error, ready: 1, errors: 1}}
  mayClear:
    - {status: {phase: Invalid}}
    - {status: {phase: Conflict, ready: 1}}
- kinds: [AutoOpsAgentPolicy.autoops.k8s.elastic.co]
  ready: {status: {phase: Ready, observedGeneration: 2}}
  progress:
    - {status: {phase: AutoOpsAgentsNotReady}}
  mayClear:
    - {status: {phase: Invalid}}
- kinds: [ElasticsearchAutoscaler.autoscaling.k8s.elastic.co]
  ready: {status: {observedGeneration: 2, conditions: [{type: Active, status: "True"}, {type: Healthy, status: "True"},
    {type: Online, status: "True"}, {type: Limited, status: "True"}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: [{type: Active, status: "True"}, {type: Healthy, status: "False",
        message: "An error prevented resource calculation"}, {type: Online, status: "False"}]}}
    - {status: {conditions: [{type: Active, status: "False"}]}}
