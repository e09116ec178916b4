package helm

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/verdict"
)

const secondRecord = "Secret/sh.helm.release.v1.web.v2"

func TestPendingRecordIsDeleted(t *testing.T) {
	w := waitFor(t, deployed(1), revision{number: 2, chart: 2, status: "pending-upgrade"})
	w.Requires(verdict.Pending, "ReleasePending", "")
	w.Delete(secondRecord)
	w.Requires(verdict.Failed, "RolledBack", "release 2 was replaced by release 1")
}

func TestRollbackIsAGapUnlessItIsExpected(t *testing.T) {
	waitFor(t, deployed(1), deployed(2)).RequiresGaps()
	waitFor(t, deployed(1), rollback(3, 1)).RequiresGaps("RolledBack")
	waitFor(t, rollback(3, 1)).ExpectImage("web:2").Requires(verdict.Pending, "AwaitingChange", "it is a rollback: Rollback to 1")
	w := waitFor(t, deployed(1), rollback(3, 1))
	w.Input.ExpectRevision.Text = "3"
	w.RequiresGaps()
	w.Input.ExpectRevision.Text = "1.1.0" // the upgrade that was undone may have had this chart version too
	w.RequiresGaps("RolledBack")
}

func TestUninstallDuringTheWait(t *testing.T) {
	for _, status := range []string{Uninstalling, Uninstalled, "purged"} {
		for condition, image := range map[string]string{"ready": "", "jsonpath=.status.phase=deployed": "", "create": "web:2"} {
			w := waitFor(t, revision{number: 2, chart: 2, status: "pending-install"}).For(condition).ExpectImage(strings.Fields(image)...)
			w.Judge()
			if w.Delete(secondRecord); status != "purged" {
				w.Create(revision{number: 2, chart: 2, status: status}.in("Secret"))
			}
			if out := w.Requires(verdict.Failed, "Uninstalled", ""); image != "" && out.Progress.Stage != change.Applied {
				t.Errorf("%s: the failure is not known to be the change's: %+v", status, out.Progress)
			}
		}
	}
}

func TestUninstallOnTheWayToTheExpectedChange(t *testing.T) {
	w := waitFor(t, deployed(2)).ExpectImage("web:3")
	w.Requires(verdict.Pending, "AwaitingChange", "")
	w.Delete(secondRecord)
	w.Requires(verdict.Pending, "NotFound", "")
}

func TestUninstallBesideAnExpectedDigest(t *testing.T) {
	for status, want := range map[string]verdict.State{Deployed: verdict.Pending, "pending-install": verdict.Failed} {
		w := waitFor(t, revision{number: 2, chart: 2, status: status}).ExpectImage("web@sha256:" + strings.Repeat("a", 64))
		w.Judge()
		if w.Delete(secondRecord); w.Judge().State != want {
			t.Errorf("%s: got %+v", status, w.Judge().Verdict)
		}
	}
}

func TestObjectThatWasMadeAfterTheUninstall(t *testing.T) {
	w := waitFor(t, revision{number: 1, chart: 1, status: Uninstalled}).For("delete")
	w.Create(`{apiVersion: v1, kind: Service, metadata: {name: web}}`)
	w.After(time.Minute).Create(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}}`)
	w.RequiresChildren("Service/web required", "ConfigMap/monitoring/dashboard required")
	w.Patch("Service/web", "metadata: {annotations: {meta.helm.sh/release-name: other}}")
	w.RequiresChildren("ConfigMap/monitoring/dashboard required")
}

func TestManifestShowsOnlyTheImagesThatNoObjectCan(t *testing.T) {
	job := `{apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {template: {spec: {containers: [{image: "migrate:1"}]}}}}`
	w := waitFor(t, revision{number: 1, chart: 1, status: Deployed, more: "\n---\n" + job}).ExpectImage("web:1", "migrate:1")
	if shown := w.Judge().Progress.Shown; !slices.Equal(shown, []string{"docker.io/library/migrate"}) {
		t.Errorf("it shows %q", shown)
	}
}

func TestOnlyWorkloadsMustBeReadyUnderAnotherCondition(t *testing.T) {
	waitFor(t, deployed(1)).For("create").ExpectImage("web:1").RequiresChildren("Deployment/web required")
}

func TestDeleteNeedsTheObjectsToGo(t *testing.T) {
	objects := []string{"Deployment/web required", "Service/web required", "ConfigMap/monitoring/dashboard required"}
	w := waitFor(t, deployed(2)).For("delete")
	w.RequiresChildren(objects...)
	w.Delete(secondRecord)
	w.RequiresChildren(objects...)

	// With no record to read, only what is being deleted can be told from what Helm was to keep.
	w = waitFor(t).For("delete")
	for _, name := range []string{"going", "kept"} {
		w.Create(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: ` + name + `,
			labels: {app.kubernetes.io/managed-by: Helm}, annotations: {meta.helm.sh/release-name: web}}}`)
	}
	w.Patch("Deployment/going", `metadata: {deletionTimestamp: "2030-01-01T00:00:00Z"}`)
	w.RequiresChildren("Deployment/going required")
	w.RequiresGaps()

	w.Input.WaitForOldPods = true
	w.Create(`{apiVersion: v1, kind: Pod,
		metadata: {name: a, labels: {app.kubernetes.io/instance: web}, deletionTimestamp: "2030-01-01T00:00:00Z"}}`)
	w.RequiresChildren("Deployment/going required", "Pod/a required")
	w.RequiresGaps("NotApplied")
}

func TestObjectThatHelmKeeps(t *testing.T) {
	kept := `{apiVersion: v1, kind: ConfigMap, metadata: {name: kept, annotations: {helm.sh/resource-policy: keep}}}`
	w := waitFor(t, revision{number: 1, chart: 1, status: Uninstalled, more: "\n---\n" + kept}).For("delete")
	w.RequiresChildren("Deployment/web required", "Service/web required", "ConfigMap/monitoring/dashboard required")
}

func TestReplicaSetShowsItsImageUnderAnyCondition(t *testing.T) {
	set := `{apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: a}, spec: {template: {spec: {containers: [{image: "tool:1"}]}}}}`
	out := waitFor(t, revision{number: 1, chart: 1, status: Deployed, more: "\n---\n" + set}).For("create").ExpectImage("tool:1").Judge()
	if !slices.ContainsFunc(out.Children, func(c check.Child) bool { return c.Name == "a" && c.Role == verdict.Required }) {
		t.Errorf("its children are %+v", out.Children)
	}
}
