package custom

import "slices"

// Work that runs to completion, checked against the API types of tekton.dev/v1 (3ee1745ae), velero.io/v1 (d30d389b5),
// sparkoperator.k8s.io/v1beta2 (38082f33) and flink.apache.org/v1beta1 (6e9caeb4). Their controllers retry their own pods.
func runRules() Rules {
	const sparkState = "status.applicationState.state"
	return Rules{
		"tekton.dev PipelineRun TaskRun": {Ready: Tests{Has("Succeeded")}, Failed: Terminal(Has("Succeeded=False")), Manages: Nothing},
		"tekton.dev Pipeline Task":       Static(),
		"velero.io Backup Restore": {
			Ready: Tests{Phase("Completed")}, Failed: Terminal(Phase("Failed", "FailedValidation", "PartiallyFailed")), Manages: Nothing,
		},
		"velero.io Schedule":              {Ready: Tests{Phase("Enabled")}, Manages: Nothing},
		"velero.io BackupStorageLocation": {Ready: Tests{Phase("Available")}, Manages: Nothing},
		// A streaming application runs for good, so RUNNING counts once an executor is running too.
		"sparkoperator.k8s.io SparkApplication": {
			Ready: Tests{Either(Field(sparkState, "COMPLETED"), sparkRunning)}, Failed: Terminal(Field(sparkState, "FAILED")), Manages: Nothing,
		},
		"sparkoperator.k8s.io ScheduledSparkApplication": {Ready: Tests{Field("status.scheduleState", "Scheduled")}, Manages: Nothing},
		"flink.apache.org FlinkDeployment FlinkSessionJob": {
			Ready: Tests{
				When(Field("status.lifecycleState"), Field("status.lifecycleState", "STABLE")),
				When(Field("status.jobManagerDeploymentStatus"), Field("status.jobManagerDeploymentStatus", "READY")),
				Either(Field("status.jobStatus.state", "RUNNING", "FINISHED"), isSessionCluster),
			},
			Unless: Tests{Field("status.error"), Field("status.reconciliationStatus.state", "UPGRADING", "ROLLING_BACK", "ROLLED_BACK")},
		},
	}
}

func sparkRunning(c *Resource) (string, bool) {
	seen, running := Field("status.applicationState.state", "RUNNING")(c)
	executors := c.Status.Key("executorState")
	return seen, running && slices.ContainsFunc(executors.Keys(), func(name string) bool { return executors.Key(name).Text() == "RUNNING" })
}

func isSessionCluster(c *Resource) (string, bool) {
	seen, ready := Field("status.jobManagerDeploymentStatus", "READY")(c)
	return seen, ready && !c.Root.Get("spec.job").Exists() && c.Status.Get("jobStatus.state").Text() == ""
}
