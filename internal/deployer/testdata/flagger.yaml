# Written by a model from the source that the deployer's package names, and model-labelled.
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
