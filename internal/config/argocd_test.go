package config

import (
	"strings"
	"testing"
)

func TestWaitsThroughArgoCD(t *testing.T) {
	for line, want := range map[string]string{
		"app/shop AppSet/regions application.argoproj.io/a": "",
		"apps -l team=a --field-selector=metadata.name!=b":  "",
		"app/shop --cluster-contexts=eu=eu":                 "",
		"app/shop deploy/web":                               `"deploy/web" is neither`,
		"--helm-release=shop":                               "is neither",
		"app --field-selector=status.phase=A":               "metadata.name",
		"--waits=[{targets:\tapp/a,\tcontext:\teu}]":        "no kubeconfig is read",
	} {
		c, err := Load(strings.Split(line+" --argocd-server=argocd.example.com", " "), nil)
		if err != nil {
			t.Fatal(err)
		}
		plan, _, err := c.Plan(t.Context(), nil)
		switch {
		case want == "" && (err != nil || !plan.Waits[0].Refresh || len(c.Contexts) > 0):
			t.Errorf("%s: got %v, or no refresh, or a context", line, err)
		case want != "" && (err == nil || !strings.Contains(err.Error(), want)):
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}

func TestVariablesOfTheArgocdCommandSwitchNothing(t *testing.T) {
	c, err := Load([]string{"app/shop"}, map[string]string{"ARGOCD_SERVER": "argocd.example.com", "ARGOCD_AUTH_TOKEN": "token"})
	if err != nil || c.ThroughArgoCD() {
		t.Errorf("got %v, or a wait through Argo CD", err)
	}
}
