# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [Grafana.integreatly.org, GrafanaDataSource.integreatly.org, GrafanaNotificationChannel.integreatly.org]
  ready: {status: {phase: reconciling, message: success}}
  progress:
    - {status: {phase: failing, message: deployment not ready}}
- kinds: [GrafanaDashboard.integreatly.org]
  needsNoStatus: true
  ready: {status: {contentUrl: "https://example.com/d.json"}}
  progress:
    - {status: {error: {code: 503, retries: 1}}}
- kinds: [GrafanaFolder.integreatly.org]
  static: true
