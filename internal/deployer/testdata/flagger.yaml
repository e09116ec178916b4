# Written from the API that flagger.go names, and model-labelled. rules_test.go describes the form.
- kinds: [Canary.flagger.app]
  ready: {status: {phase: Succeeded, lastAppliedSpec: b, lastPromotedSpec: b}}
  alsoReady:
    - {status: {phase: Initialized}}
  changed:
    - {status: {lastAppliedSpec: c}}
  progress:
    - {status: {phase: Initializing}}
    - {status: {phase: Waiting}}
    - {status: {phase: Progressing}}
    - {status: {phase: WaitingPromotion}}
    - {status: {phase: Promoting}}
    - {status: {phase: Finalising}}
  broken:
    - {status: {phase: Failed}}

- kinds: [MetricTemplate.flagger.app, AlertProvider.flagger.app]
  static: true
