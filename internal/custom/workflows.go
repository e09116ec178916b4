package custom

// Argo Workflows and Argo Events, checked against argoproj.io/v1alpha1: their API types at f016ad89eb and 6478ece49.
func argoWorkflowsRules() table {
	return table{
		// A Workflow retries its own steps, so their pods say nothing of its result.
		"argoproj.io Workflow":     {ready: tests{phase("Succeeded")}, failed: terminal(phase("Failed", "Error")), manages: nothing},
		"argoproj.io CronWorkflow": {static: tests{always}, unless: tests{has("SpecError"), has("SubmissionError")}, manages: nothing},
		"argoproj.io EventBus":     {ready: tests{has("Configured"), has("Deployed")}},
		"argoproj.io EventSource":  {ready: tests{has("Deployed"), ifPresent("SourcesProvided")}},
		"argoproj.io Sensor":       {ready: tests{has("Deployed"), ifPresent("DependenciesProvided"), ifPresent("TriggersProvided")}},

		"argoproj.io WorkflowTemplate ClusterWorkflowTemplate": static(),
	}
}
