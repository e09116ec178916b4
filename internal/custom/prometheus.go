package custom

// The Prometheus operator, checked against monitoring.coreos.com/v1: its API types at 6adcebc50.
func prometheusRules() Rules {
	return Rules{
		// Available is Degraded while only some pods are ready, and stays True on the old pods of an update.
		"monitoring.coreos.com Prometheus PrometheusAgent Alertmanager ThanosRuler": {
			Ready: Tests{Has("Available"), Has("Reconciled"), When(Field("status.updatedReplicas"), Same("status.updatedReplicas", "status.replicas"))},
		},
		"monitoring.coreos.com *": Static(),
	}
}
