package custom

// cert-manager, checked against cert-manager.io/v1 and acme.cert-manager.io/v1: its API types at 2d0d7f7f7.
func certificateRules() Rules {
	return Rules{
		// A Certificate stays Ready on its old key pair while a new one is issued.
		"cert-manager.io Certificate":          {Ready: Tests{Has("Ready")}, Unless: Tests{Has("Issuing")}, Manages: Nothing},
		"cert-manager.io Issuer ClusterIssuer": {Ready: Tests{Has("Ready")}, Manages: Nothing},
		"cert-manager.io CertificateRequest": {
			Ready: Tests{Has("Ready")}, Failed: Terminal(Has("Denied"), Has("InvalidRequest"), Has("Ready=False,reason=Failed")), Manages: Nothing,
		},
		// An Order's state "ready" means ready to be finalized.
		"acme.cert-manager.io Order Challenge": {
			Ready: Tests{Field("status.state", "valid")}, Failed: Terminal(Field("status.state", "invalid", "expired", "errored")), Manages: Nothing,
		},
	}
}
