# Written by a model from the source that rules.yaml names, and model-labelled.
- kinds: [Job.batch.volcano.sh]
  ready: {status: {state: {phase: Completed}}}
  progress: [{status: {state: {phase: Running}}}, {status: {state: {phase: Restarting}}}]
  paused: [{status: {state: {phase: Aborted}}}]
  failed: [{status: {state: {phase: Failed}}}, {status: {state: {phase: Terminated}}}]
- kinds: [CronJob.batch.volcano.sh]
  static: true
