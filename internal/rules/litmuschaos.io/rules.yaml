# Litmus, checked against chaos-operator's API types and controller at af8244e5, and chaos-runner at 173b5ff.
- apiVersion: litmuschaos.io/v1alpha1
  kind: ChaosEngine
  # The operator sets engineState to stop when a run ends, so active beside a finished status asks for another run.
  stale: >-
    says(spec.engineState == 'active' && status.engineStatus in ['completed', 'stopped'], 'its next run has not started yet')
  failed: >-
    says(status.engineStatus == 'completed' && status.experiments.exists(e, e.verdict in ['Fail', 'Error']),
    'one of its experiments has failed')
  paused: status.engineStatus == 'stopped'
  current: >-
    status.engineStatus == 'completed' &&
    says(status.experiments.all(e, e.verdict == 'Pass'), 'not all of its experiments have passed')
  message: status.experiments.filter(e, e.verdict != 'Pass').map(e, e.name + ' has the verdict ' + e.verdict).join(', ')
  follow: false

- apiVersion: litmuschaos.io/v1alpha1
  kind: ChaosExperiment
  current: "true"
