package custom

// Argo Workflows and Argo Events, checked against argoproj.io/v1alpha1: their API types at f016ad89eb and 6478ece49.
func argoWorkflowsRules() Rules {
	return Rules{
		// A Workflow retries its own steps, so their pods say nothing of its result.
		"argoproj.io Workflow":     {Ready: Tests{Phase("Succeeded")}, Failed: Terminal(Phase("Failed", "Error")), Manages: Nothing},
		"argoproj.io CronWorkflow": {Static: Tests{always}, Unless: Tests{Has("SpecError"), Has("SubmissionError")}, Manages: Nothing},
		"argoproj.io EventBus":     {Ready: Tests{Has("Configured"), Has("Deployed")}},
		"argoproj.io EventSource":  {Ready: Tests{Has("Deployed"), ifPresent("SourcesProvided")}},
		"argoproj.io Sensor":       {Ready: Tests{Has("Deployed"), ifPresent("DependenciesProvided"), ifPresent("TriggersProvided")}},

		"argoproj.io WorkflowTemplate ClusterWorkflowTemplate": Static(),
	}
}
