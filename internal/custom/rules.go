package custom

// Families returns the rules of each family of kinds, by the name of its file and of its fixtures in
// deployer/testdata. The kinds of a deployer are in its own package.
func Families() map[string]Rules {
	return map[string]Rules{
		"workflows": argoWorkflowsRules(), "certificates": certificateRules(), "secrets": secretRules(),
		"gateway": gatewayRules(), "crossplane": crossplaneRules(), "clusterapi": clusterAPIRules(),
		"serving": servingRules(), "strimzi": strimziRules(), "cloudnativepg": cloudNativePGRules(),
		"storage": storageRules(), "prometheus": prometheusRules(), "openshift": openShiftRules(),
		"runs": runRules(), "aws": awsRules(), "gatekeeper": gatekeeperRules(),
	}
}
