# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [ResourceGroup.resources.azure.com, Account.monitor.azure.com, PrometheusRuleGroup.alertsmanagement.azure.com,
    Api.apimanagement.azure.com, AuthConfig.app.azure.com, ConfigurationStore.appconfiguration.azure.com,
    RoleAssignment.authorization.azure.com, BatchAccount.batch.azure.com, Redis.cache.azure.com, Profile.cdn.azure.com,
    Account.cognitiveservices.azure.com, Disk.compute.azure.com, ContainerGroup.containerinstance.azure.com,
    Registry.containerregistry.azure.com, ManagedCluster.containerservice.azure.com, Factory.datafactory.azure.com,
    BackupVault.dataprotection.azure.com, Server.dbformariadb.azure.com, FlexibleServer.dbformysql.azure.com,
    FlexibleServer.dbforpostgresql.azure.com, IotHub.devices.azure.com, DatabaseAccount.documentdb.azure.com,
    Domain.eventgrid.azure.com, Namespace.eventhub.azure.com, ActionGroup.insights.azure.com, Vault.keyvault.azure.com,
    Extension.kubernetesconfiguration.azure.com, Cluster.kusto.azure.com, Registry.machinelearningservices.azure.com,
    FederatedIdentityCredential.managedidentity.azure.com, ApplicationGateway.network.azure.com,
    WebApplicationFirewallPolicy.network.frontdoor.azure.com, Namespace.notificationhubs.azure.com,
    Workspace.operationalinsights.azure.com, OpenShiftCluster.redhatopenshift.azure.com, SearchService.search.azure.com,
    Namespace.servicebus.azure.com, CustomCertificate.signalrservice.azure.com, Server.sql.azure.com,
    StorageAccount.storage.azure.com, Alias.subscription.azure.com, Workspace.synapse.azure.com, ServerFarm.web.azure.com]
  ready: {status: {conditions: [{type: Ready, status: "True", reason: Succeeded, observedGeneration: 2}]}}
  changed:
    - {metadata: {generation: 3}}
  progress:
    - {status: {conditions: [{type: Ready, status: "False", reason: Reconciling, observedGeneration: 2, severity: Info}]}}
    - {status: {conditions: [{type: Ready, status: "False", reason: WaitingForOwner, message: "Owner cannot be found",
        observedGeneration: 2, severity: Warning}]}}
  mayClear:
    - {status: {conditions: [{type: Ready, status: "False", reason: LocationNotAvailableForResourceType,
        message: "The location is not available", observedGeneration: 2, severity: Error}]}}
