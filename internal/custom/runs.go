package custom

import "slices"

// Work that runs to completion, checked against the API types of tekton.dev/v1 (3ee1745ae), velero.io/v1 (d30d389b5),
// sparkoperator.k8s.io/v1beta2 (38082f33) and flink.apache.org/v1beta1 (6e9caeb4). Their controllers retry their own pods.
func runRules() table {
	const sparkState = "status.applicationState.state"
	return table{
		"tekton.dev PipelineRun TaskRun": {ready: tests{has("Succeeded")}, failed: terminal(has("Succeeded=False")), manages: nothing},
		"tekton.dev Pipeline Task":       static(),
		"velero.io Backup Restore": {
			ready: tests{phase("Completed")}, failed: terminal(phase("Failed", "FailedValidation", "PartiallyFailed")), manages: nothing,
		},
		"velero.io Schedule":              {ready: tests{phase("Enabled")}, manages: nothing},
		"velero.io BackupStorageLocation": {ready: tests{phase("Available")}, manages: nothing},
		// A streaming application runs for good, so RUNNING counts once an executor is running too.
		"sparkoperator.k8s.io SparkApplication": {
			ready: tests{either(field(sparkState, "COMPLETED"), sparkRunning)}, failed: terminal(field(sparkState, "FAILED")), manages: nothing,
		},
		"sparkoperator.k8s.io ScheduledSparkApplication": {ready: tests{field("status.scheduleState", "Scheduled")}, manages: nothing},
		"flink.apache.org FlinkDeployment FlinkSessionJob": {
			ready: tests{
				when(field("status.lifecycleState"), field("status.lifecycleState", "STABLE")),
				when(field("status.jobManagerDeploymentStatus"), field("status.jobManagerDeploymentStatus", "READY")),
				either(field("status.jobStatus.state", "RUNNING", "FINISHED"), isSessionCluster),
			},
			unless: tests{field("status.error"), field("status.reconciliationStatus.state", "UPGRADING", "ROLLING_BACK", "ROLLED_BACK")},
		},
	}
}

func sparkRunning(c *Resource) (string, bool) {
	seen, running := field("status.applicationState.state", "RUNNING")(c)
	executors := c.status.Key("executorState")
	return seen, running && slices.ContainsFunc(executors.Keys(), func(name string) bool { return executors.Key(name).Text() == "RUNNING" })
}

func isSessionCluster(c *Resource) (string, bool) {
	seen, ready := field("status.jobManagerDeploymentStatus", "READY")(c)
	return seen, ready && !c.root.Get("spec.job").Exists() && c.status.Get("jobStatus.state").Text() == ""
}
