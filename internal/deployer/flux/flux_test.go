package flux

import (
	"fmt"
	"strings"
	"testing"
	"time"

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
		if ok && (!strings.HasPrefix(id, m.Namespace+"_") || !strings.HasSuffix(id, "_"+m.Kind.Kind) || m.Name == "") {
			t.Errorf("%q gives %+v", id, m)
		}
	})
}

func TestInventoryWritesAColonAsTwoUnderscores(t *testing.T) {
	if m, _ := parseInventoryEntry("_system__aggregate_reader_rbac.authorization.k8s.io_ClusterRole", "v1"); m.Name != "system:aggregate_reader" {
		t.Errorf("the name is %q", m.Name)
	}
}

// Before Flux 2.5 a Kustomization has no lastAppliedOriginRevision, and before 2.7 no history.
func TestCommitOfAnArtifactIsTakenFromItsSource(t *testing.T) {
	digest := "latest@sha256:" + strings.Repeat("d", 64)
	w := waitForCommit(t, kustomizationAt("a", "", "1"), sourceWith("OCIRepository", "shop", digest))
	w.Patch("Kustomization/a", fmt.Sprintf(`{spec: {sourceRef: {kind: OCIRepository, name: shop}},
		status: {lastAppliedRevision: %q, lastAttemptedRevision: %[1]q}}`, digest))
	w.Requires(verdict.Pending, "AwaitingChange", "")
	w.Patch("OCIRepository/shop", fmt.Sprintf(`status: {artifact: {metadata: {org.opencontainers.image.revision: %q}}}`, commit("2")))
	w.Requires(verdict.Met, "", "it has applied commit 2222222")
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
	w.Input.ExpectRevision.Text = "2222222"
	return w.FedFrom(change.Place{Object: "GitRepository shop/repo"})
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
	if child(t, applied("2", "mine")).RequiresChildren("Deployment/web required")["Deployment/web"].Link.Delivery.Done != (time.Time{}) {
		t.Error("it was there at the first look")
	}
	w := child(t, applied("1", "earlier"))
	w.Requires(verdict.Pending, "AwaitingChange", "set refresh")
	w.Patch("Kustomization/a", applied("2", "mine"))
	if !w.After(time.Second).RequiresChildren("Deployment/web required")["Deployment/web"].Link.Delivery.Done.Equal(w.Now) {
		t.Error("it was awaited")
	}
}
