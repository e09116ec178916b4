# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [Queue.scheduling.volcano.sh]
  ready: {status: {state: Open}}
  progress: [{status: {state: Closing}}]
  paused: [{status: {state: Closed}}]
- kinds: [PodGroup.scheduling.volcano.sh]
  ready: {status: {phase: Running}}
  alsoReady: [{status: {phase: Completed}}]
  progress: [{status: {phase: Inqueue}}]
