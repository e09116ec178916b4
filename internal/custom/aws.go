package custom

// AWS Controllers for Kubernetes, checked against the conditions of their shared runtime at 95428e7.
func awsRules() table {
	return table{
		"*.services.k8s.aws *": {
			ready: tests{either(has("ACK.ResourceSynced"), has("Ready"))}, unless: tests{has("ACK.Recoverable"), has("Ready=False")},
			// ACK.Terminal stays until the spec is changed. It has no generation, so it may be of the spec that was just mended.
			failed: terminal(has("ACK.Terminal")), clears: []string{"TerminalState"}, manages: nothing,
		},
	}
}
