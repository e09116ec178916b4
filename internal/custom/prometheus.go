package custom

// The Prometheus operator, checked against monitoring.coreos.com/v1: its API types at 6adcebc50.
func prometheusRules() table {
	return table{
		// Available is Degraded while only some pods are ready, and stays True on the old pods of an update.
		"monitoring.coreos.com Prometheus PrometheusAgent Alertmanager ThanosRuler": {
			ready: tests{has("Available"), has("Reconciled"), when(field("status.updatedReplicas"), same("status.updatedReplicas", "status.replicas"))},
		},
		"monitoring.coreos.com *": static(),
	}
}
