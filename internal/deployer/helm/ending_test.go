package helm

import (
	"testing"

	"github.com/kubewait/kubewait/internal/verdict"
)

const secondRecord = "Secret/sh.helm.release.v1.web.v2"

func TestPendingRecordIsDeleted(t *testing.T) {
	w := waitFor(t, deployed(1), revision{number: 2, chart: 2, status: "pending-upgrade"})
	w.Requires(verdict.Pending, "ReleasePending", "")
	w.Delete(secondRecord)
	w.Requires(verdict.Failed, "RolledBack", "revision 2 was replaced by revision 1")
}

func TestRollbackIsAGapUnlessItIsExpected(t *testing.T) {
	waitFor(t, deployed(1), deployed(2)).RequiresGaps()
	waitFor(t, deployed(1), rollback(3, 1)).RequiresGaps("RolledBack")
	w := waitFor(t, deployed(1), rollback(3, 1))
	w.Input.ExpectRevision = "3"
	w.RequiresGaps()
}

func TestUninstallDuringTheWait(t *testing.T) {
	for _, status := range []string{Uninstalling, Uninstalled, "purged"} {
		w := waitFor(t, revision{number: 2, chart: 2, status: "pending-install"})
		w.Requires(verdict.Pending, "ReleasePending", "")
		if w.Delete(secondRecord); status != "purged" {
			w.Create(revision{number: 2, chart: 2, status: status}.in("Secret"))
		}
		w.Requires(verdict.Failed, "Uninstalled", "")
	}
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
}

func TestObjectThatHelmKeeps(t *testing.T) {
	kept := `{apiVersion: v1, kind: ConfigMap, metadata: {name: kept, annotations: {helm.sh/resource-policy: keep}}}`
	w := waitFor(t, revision{number: 1, chart: 1, status: Uninstalled, more: "\n---\n" + kept}).For("delete")
	w.RequiresChildren("Deployment/web required", "Service/web required", "ConfigMap/monitoring/dashboard required")
}
