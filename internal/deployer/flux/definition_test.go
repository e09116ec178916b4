package flux

import (
	"fmt"
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/test/judge"
)

// The objects in this file are hand-made, as those of path_test.go are.

func TestTargetWaitsForTheKustomizationThatAppliesItsSpec(t *testing.T) {
	start := func() *judge.Wait {
		w := waitForCommit(t, kustomizationAt("a", "root", "2"), kustomizationAt("root", "root", "1"))
		if out := w.Requires(verdict.Pending, "AwaitingChange", "kustomization/root, which applies its spec"); out.Recheck == 0 {
			t.Error("nothing ends the hold")
		}
		return w
	}
	w := start()
	w.Patch("Kustomization/root", applied("2", ""))
	w.RequiresGaps()

	start().After(time.Minute).RequiresGaps("NotApplied")

	w = start()
	w.Patch("Kustomization/root", `spec: {suspend: true}`)
	w.RequiresGaps("NotApplied")

	w = waitForCommit(t, kustomizationAt("a", "root", "2"), kustomizationAt("root", "root", "1"), secondSource("1"))
	w.Patch("Kustomization/root", `spec: {sourceRef: {name: again}}`)
	w.Requires(verdict.Pending, "AwaitingChange", "kustomization/root, which applies its spec")
	w.After(time.Minute).RequiresGaps("NotApplied")
}

// checkingHealthOf is the status of a Kustomization in the health check of a commit.
func checkingHealthOf(digit string) string {
	return fmt.Sprintf(`status: {conditions: [{type: Ready, status: Unknown}, {type: Healthy, status: Unknown, message: %q},
		{type: Reconciling, status: "True", message: %[1]q}]}`, "Running health checks for revision "+commit(digit))
}

func TestFixInATargetsSpecIsNotBlamedWhileItWaitsBehindAHealthCheck(t *testing.T) {
	w := waitForCommit(t, kustomizationAt("a", "root", "2"), kustomizationAt("root", "root", "1"))
	w.Patch("Kustomization/root", checkingHealthOf("1"))
	w.Patch("Kustomization/a", `status: {inventory: {entries: [{id: shop_web_apps_Deployment, v: v1}]}}`)
	if child := w.RequiresChildren("Deployment/web required")["Deployment/web"]; !child.BlameFrom.After(w.Now.Add(time.Hour)) {
		t.Errorf("its pods are blamed from %s", child.BlameFrom)
	}
	w.Patch("Kustomization/a", "status: {"+notReady("HealthCheckFailed", atThePush)+"}")
	w.Judge()
	w.After(time.Hour).Requires(verdict.Pending, "HealthCheckFailed", "kustomization/root, which applies its spec")
	w.Patch("Kustomization/root", "status: {"+notReady("HealthCheckFailed", w.Timestamp())+"}")
	if out := w.Requires(verdict.Pending, "AwaitingChange", "kustomization/root, which applies its spec"); len(out.Children) > 0 {
		t.Error("its Deployment is judged between the end of the health check and the fix")
	}
	w.Patch("Kustomization/root", applied("2", ""))
	w.Judge()
	w.After(judge.ErrorGrace).Requires(verdict.Failed, "HealthCheckFailed", "")
}

func TestDependencysPodsAreNotBlamedBehindAHealthCheck(t *testing.T) {
	w := waitForCommit(t, kustomizationAt("a", "root", "1"), kustomizationAt("root", "root", "1"), kustomizationAt("infra", "root", "2"))
	w.Input.Explain = true
	w.Patch("Kustomization/root", checkingHealthOf("1"))
	w.Patch("Kustomization/a", `{spec: {dependsOn: [{name: infra}]}, status: {`+notReady(dependencyNotReady, atThePush)+`}}`)
	if child := w.RequiresChildren("Kustomization/infra can-fail")["Kustomization/infra"]; !child.BlameFrom.After(w.Now.Add(time.Hour)) {
		t.Errorf("its pods are blamed from %s", child.BlameFrom)
	}
}

func TestReleasesStuckStateEndsNothingWhileItsSpecIsOnItsWay(t *testing.T) {
	w := waitForCommit(t, fmt.Sprintf(`{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: a, labels: {%sname: root, %[1]snamespace: shop}},
		spec: {dependsOn: [{name: db}], chart: {spec: {sourceRef: {kind: GitRepository, name: repo}}}}, status: {%s}}`, prefix, notReady(dependencyNotReady, longAgo)),
		`{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: db}, spec: {suspend: true}}`,
		kustomizationAt("root", "root", "1")).FailOn("stuck")
	w.Patch("Kustomization/root", checkingHealthOf("1"))
	w.Judge()
	w.After(time.Hour).Requires(verdict.Pending, "Suspended", "its dependency helmrelease/db is suspended")
	w.Patch("Kustomization/root", "status: {"+notReady(dependencyNotReady, w.Timestamp())+"}")
	w.Judge()
	w.After(time.Hour).Requires(verdict.Pending, "Suspended", "")
	w.Patch("Kustomization/root", applied("1", "")) // Nothing says that it will ever begin.
	w.Judge()
	w.After(40*time.Second).Requires(verdict.Pending, "Suspended", "")
	w.After(10 * time.Second).Judge()
	w.After(judge.ErrorGrace).Requires(verdict.Failed, "Suspended", "")
}
