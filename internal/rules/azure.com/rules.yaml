# Azure Service Operator v2, checked against its conditions package at 132e56366, its guide to conditions and its CRD schemas.
# Its groups are listed one by one, since AKS, its add-ons and Arc have groups under azure.com with other statuses.

# It goes on trying at the severities Info and Warning. At Error it waits for a change, which may be one to a Secret or an owner.
- apiVersion: resources.azure.com/v1
  error: &error >-
    condition('Ready=False') &&
    says(status.conditions.exists(c, c.type == 'Ready' && c.severity == 'Error'), 'the operator has given up on it')
  current: &ready condition('Ready')
  follow: false
- {apiVersion: alertsmanagement.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: apimanagement.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: app.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: appconfiguration.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: authorization.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: batch.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: cache.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: cdn.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: cognitiveservices.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: compute.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: containerinstance.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: containerregistry.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: containerservice.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: datafactory.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: dataprotection.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: dbformariadb.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: dbformysql.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: dbforpostgresql.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: devices.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: documentdb.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: eventgrid.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: eventhub.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: insights.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: keyvault.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: kubernetesconfiguration.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: kusto.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: machinelearningservices.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: managedidentity.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: network.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: network.frontdoor.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: notificationhubs.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: operationalinsights.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: redhatopenshift.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: search.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: servicebus.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: signalrservice.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: sql.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: storage.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: subscription.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: synapse.azure.com/v1, error: *error, current: *ready, follow: false}
- {apiVersion: web.azure.com/v1, error: *error, current: *ready, follow: false}

# An add-on of AKS has the kind Instrumentation in this group.
- {apiVersion: monitor.azure.com/v1, kind: Account, error: *error, current: *ready, follow: false}
