//go:build clients

package clients

import (
	"strings"
	"testing"

	. "github.com/kubewait/kubewait/test/testcluster"
)

// resource installs a kind and makes an object of it, whose status the test writes in its controller's place.
func (s *shell) resource(group, version, kind, name string, spec, status Fields) string {
	s.T.Helper()
	plural := strings.ToLower(kind) + "s"
	crd := CRD(group).With(Fields{"metadata": Fields{"name": plural + "." + group}}, Spec(Fields{"names": Fields{"plural": plural, "kind": kind}}))
	crd["spec"].(Fields)["versions"].([]Fields)[0]["name"] = version
	s.Apply(crd)
	s.Until(plural+"."+group, "{.kind}", "List")
	s.Apply(Object(group+"/"+version, kind, name, Spec(spec)))
	s.SetStatus(plural+"."+group+"/"+name, status)
	return plural + "." + group + "/" + name
}

func TestOperatorRecipe(t *testing.T) {
	s := newShell(t)
	database := s.resource("example.com", "v1", "Database", "orders", Fields{}, Fields{"phase": "Serving"})
	s.run(0, s.recipe("An operator's resource"), "orders condition met")
	s.SetStatus(database, Fields{"phase": "Broken"})
	s.run(3, s.recipe("An operator's resource"))
}

// The statuses are those that cert-manager's controller was seen to write.
func TestCertificateRecipe(t *testing.T) {
	s := newShell(t)
	const group, missing = "cert-manager.io", `Referenced "Issuer" not found: issuer.cert-manager.io "selff" not found`
	certificate := s.resource(group, "v1", "Certificate", "web", Fields{}, Conditions("Ready", "False", "Issuing", "True"))
	pending := Fields{"type": "Ready", "status": "False", "reason": "Pending", "message": missing}
	request := s.resource(group, "v1", "CertificateRequest", "web-1", Fields{}, Fields{"conditions": []Fields{pending}})
	owner := Fields{"apiVersion": group + "/v1", "kind": "Certificate", "name": "web", "uid": s.Kubectl("get " + certificate + " -o jsonpath={.metadata.uid}")}
	s.Patch(request, Fields{"metadata": Fields{"ownerReferences": []Fields{owner}}})
	s.env = append(s.env, "KUBEWAIT_ERROR_GRACE=1s")
	s.run(3, s.recipe("A certificate"), `is not live after .*"selff" not found.*ReconciliationFailed`)

	mounts := PodSpec(Fields{"volumes": []Fields{{"name": "keep", "secret": Fields{"secretName": "web"}}}})
	s.Apply(Deployment("web", Container(Idle, 0), mounts))
	s.run(3, "kubewait deploy/web", `deployment/web is not live after .*"selff" not found`)

	s.SetStatus(certificate, Conditions("Ready", "True"))
	s.run(0, s.recipe("A certificate"), "/web condition met")
}
