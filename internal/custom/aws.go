package custom

// AWS Controllers for Kubernetes, checked against the conditions of their shared runtime at 95428e7.
func awsRules() Rules {
	return Rules{
		"*.services.k8s.aws *": {
			Ready: Tests{Either(Has("ACK.ResourceSynced"), Has("Ready"))}, Unless: Tests{Has("ACK.Recoverable"), Has("Ready=False")},
			// ACK.Terminal stays until the spec is changed. It has no generation, so it may be of the spec that was just mended.
			Failed: Terminal(Has("ACK.Terminal")), Clears: []string{"TerminalState"}, Manages: Nothing,
		},
	}
}
