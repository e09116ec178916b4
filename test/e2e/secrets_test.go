package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/test/harness"
	. "github.com/kubewait/kubewait/test/testcluster"
)

const marker = harness.Marker

func TestNoSecretOfAnObjectIsWritten(t *testing.T) {
	s := parallel(t)
	written := s.WithEveryReport()
	const address = "https://bot:" + marker + "@git.example.com/shop"
	annotated := Fields{"metadata": Fields{"annotations": Fields{"kubernetes.io/change-cause": "kubectl set env deploy/web PW=" + marker}}}
	s.RollOut(Deployment("web", Container(Idle, 0)))
	s.Apply(Object("v1", "Secret", "db", Fields{"stringData": Fields{"password": marker}}), ConfigMap("settings").With(Fields{"data": Fields{"a": marker}}))
	message := "the chart refuses " + marker + `; data.pin: Invalid value: "x` + marker + `"; cannot clone ` + address +
		" or oauth2:x" + marker + "@git.example.com"
	widget := s.Widget("w", Fields{"conditions": []Fields{{"type": "Ready", "status": "False", "message": message}}})
	s.Patch(widget, Spec(Fields{
		"values": Fields{"db": Fields{"password": marker}}, "valuesContent": "password: " + marker, "repoURL": address,
		"resources": []Fields{Object("v1", "Secret", "embedded", Fields{"stringData": Fields{"password": marker}})},
	}))
	p := s.Start("deploy/web "+widget+quick, "--waits=[{targets: secret/db cm/settings, for: 'jsonpath={.metadata.name}=other'}]").Reports("Ready=False")
	s.Apply(Deployment("web", Container(Crash+" # --password="+marker, 30, Fields{
		"args": []string{marker}, "env": []Fields{{"name": "DB_PASSWORD", "value": marker}},
	}), annotated))
	p.Ends(result.Failed, "cannot reach the database", "DB_PASSWORD", "data.pin").Lacks(marker)
	if all := written(); !strings.Contains(all, "https://git.example.com/shop") || !strings.Contains(all, "Only fields that are known") {
		t.Errorf("the objects are not saved:\n%s", all)
	}
}

func TestNoSecretOfAStatusIsWritten(t *testing.T) {
	s := parallel(t)
	written := s.WithEveryReport()
	said := func(message string) Fields {
		return Fields{"conditions": []Fields{{"type": "Ready", "status": "False", "message": message}}}
	}
	var widgets []string
	for i, status := range []Fields{
		{"password": marker, "mode": "replicated"}, {"connection": Fields{"uri": marker}}, {"error": "login failed: password=" + marker},
		{"errors": []Fields{{"input": marker}}}, said("sent Authorization: Basic " + marker), said("refused token: " + marker),
		said("the plugin has failed on " + marker),
	} {
		widgets = append(widgets, s.Widget(fmt.Sprint("w", i), status))
	}
	s.Patch(widgets[len(widgets)-1], Spec(Fields{"source": Fields{"plugin": Fields{"env": []Fields{{"name": "SEED", "value": marker}}}}}))
	s.Start(strings.Join(widgets, " ")+" --timeout=0").Ends(result.Timeout, "mode is replicated", "login failed", "the plugin has failed").Lacks(marker)
	written()
}

func TestNoSecretOfAnInputIsWritten(t *testing.T) {
	s := parallel(t)
	written := s.WithEveryReport()
	const address = "http://bot:" + marker + "@127.0.0.1:1/shop"
	for _, line := range []string{"cm/a --rules=" + address, "-f " + address + "?token=" + marker, "cm/a --kubeconfig=" + address, "-k " + address} {
		s.Start(line).Ends(result.Invalid).Lacks(marker)
	}
	for _, users := range []string{"[{name: ci, user: {token: M}}, {name: ci, user: {token: M}}]", "[{name: ci, user: {token: {{M}}}}]", "[*M]"} {
		path := s.Write("broken", "users: "+strings.ReplaceAll(users, "M", marker))
		s.Start("cm/a --kubeconfig="+path).Ends(result.Invalid, "line 1").Lacks(marker)
	}
	for _, kustomization := range []string{
		"secretGenerator: [{name: db, literals: [password=" + marker + ", " + marker + "]}]",
		"resources: ['" + address + ".yaml']",
		"patches: [{patch: 'password " + marker + "', target: {kind: Secret}}]",
	} {
		s.Write("app/kustomization.yaml", kustomization)
		s.Start("-k app").Ends(result.Invalid, "kustomize: ").Lacks(marker)
	}
	written()
}
