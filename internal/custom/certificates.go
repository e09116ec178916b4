package custom

// cert-manager, checked against cert-manager.io/v1 and acme.cert-manager.io/v1: its API types at 2d0d7f7f7.
func certificateRules() table {
	return table{
		// A Certificate stays Ready on its old key pair while a new one is issued.
		"cert-manager.io Certificate":          {ready: tests{has("Ready")}, unless: tests{has("Issuing")}, manages: nothing},
		"cert-manager.io Issuer ClusterIssuer": {ready: tests{has("Ready")}, manages: nothing},
		"cert-manager.io CertificateRequest": {
			ready: tests{has("Ready")}, failed: terminal(has("Denied"), has("InvalidRequest"), has("Ready=False,reason=Failed")), manages: nothing,
		},
		// An Order's state "ready" means ready to be finalized.
		"acme.cert-manager.io Order Challenge": {
			ready: tests{field("status.state", "valid")}, failed: terminal(field("status.state", "invalid", "expired", "errored")), manages: nothing,
		},
	}
}
