# The Grafana operator, version 4, checked against its API types and controllers at v4.10.1. Other products share this group.

# The phase of a healthy object is "reconciling". The other one, "failing", is also that of a Grafana that is starting.
- apiVersion: integreatly.org/v1alpha1
  kind: Grafana
  current: status.phase == 'reconciling'
- apiVersion: integreatly.org/v1alpha1
  kind: [GrafanaDataSource, GrafanaNotificationChannel]
  current: status.phase == 'reconciling'
  follow: false

# Only a dashboard that is downloaded gets a status.
- apiVersion: integreatly.org/v1alpha1
  kind: GrafanaDashboard
  current: says(!has(status.error), 'it could not be downloaded')
  follow: false

- apiVersion: integreatly.org/v1alpha1
  kind: GrafanaFolder
  current: "true"
  follow: false
