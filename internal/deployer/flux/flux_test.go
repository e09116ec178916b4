package flux

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/test/judge"
)

func FuzzInventory(f *testing.F) {
	f.Add("shop_web_apps_Deployment", "v1")
	f.Add("_system__reader_rbac.authorization.k8s.io_ClusterRole", "")
	f.Fuzz(func(t *testing.T, id, version string) {
		m, ok := parseInventoryEntry(id, version)
		if ok && (!strings.HasPrefix(id, m.Namespace+"_"+m.Name+"_") || !strings.HasSuffix(id, "_"+m.Kind.Kind) || m.Name == "") {
			t.Errorf("%q gives %+v", id, m)
		}
	})
}

func applied(digit, digest string) string {
	revision := "main@sha1:" + strings.Repeat(digit, 40)
	status := fmt.Sprintf(`status: {lastAppliedRevision: %q, lastAttemptedRevision: %[1]q, conditions: [{type: Ready, status: "True"}],
		inventory: {entries: [{id: shop_web_apps_Deployment, v: v1}]}`, revision)
	if digest != "" {
		status += fmt.Sprintf(", history: [{digest: %s, metadata: {revision: %q}}]", digest, revision)
	}
	return status + "}"
}

// child is a Kustomization below a target that has the commit 2222222.
func child(t *testing.T, status string) *judge.Wait {
	w := judge.New(t, check.NewTable(Kinds()), `{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization,
		metadata: {name: a}, spec: {sourceRef: {kind: GitRepository, name: repo}}, `+status+`}`)
	w.Input.ExpectRevision.Text, w.Input.Source = "2222222", change.Place{Object: "GitRepository shop/repo"}
	return w.AsChild()
}

func TestChildKeepsItsCommitWhileItsManifestsStay(t *testing.T) {
	w := child(t, applied("2", "mine"))
	w.Requires(verdict.Met, "", "")
	w.Patch("Kustomization/a", applied("3", ""))
	w.Requires(verdict.Pending, "RollingOut", "checking the health")
	w.Patch("Kustomization/a", applied("3", "mine"))
	w.Requires(verdict.Met, "", "")
	w.Patch("Kustomization/a", applied("4", "other"))
	w.Requires(verdict.Failed, "Superseded", "")
}

func TestWorkloadsLearnThatTheCommitArrivedDuringTheWait(t *testing.T) {
	if child(t, applied("2", "mine")).RequiresChildren("Deployment/web required")["Deployment/web"].ArrivedInWait {
		t.Error("it was there at the first look")
	}
	w := child(t, applied("1", "earlier"))
	w.Requires(verdict.Pending, "AwaitingChange", "have it refresh")
	w.Patch("Kustomization/a", applied("2", "mine"))
	if !w.RequiresChildren("Deployment/web required")["Deployment/web"].ArrivedInWait {
		t.Error("it was awaited")
	}
}
