package flux

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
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
	w.Requires(verdict.Pending, "AwaitingChange", "earlier health check")
	if child := w.After(time.Minute).RequiresChildren("Deployment/web required")["Deployment/web"]; !child.BlameFrom.After(w.Now.Add(time.Hour)) {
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

// waitingFor makes a Kustomization wait for another.
func waitingFor(name string) string {
	return fmt.Sprintf(`{spec: {dependsOn: [{name: %s}]}, status: {conditions: [{type: Ready, status: "False", reason: %s,
		message: "dependency 'shop/%[1]s' is not ready"}]}}`, name, dependencyNotReady)
}

func failingOn(digit string) string {
	return fmt.Sprintf(`status: {lastAttemptedRevision: %q, %s}`, commit(digit), notReady("BuildFailed", atThePush))
}

// releaseBehindDependencies has its spec applied by apps, which waits for db, which waits for infra.
func releaseBehindDependencies(t *testing.T) *judge.Wait {
	w := waitForCommit(t, fmt.Sprintf(`{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: a, labels: {%sname: apps, %[1]snamespace: shop}},
		spec: {chart: {spec: {sourceRef: {kind: GitRepository, name: repo}}}}, status: {%s}}`, prefix, isReady),
		kustomizationAt("apps", "root", "1"), kustomizationAt("db", "root", "1"), kustomizationAt("infra", "root", "1"),
		kustomizationAt("root", "root", "2")).FailOn("stuck")
	w.Patch("Kustomization/apps", waitingFor("db"))
	w.Patch("Kustomization/db", waitingFor("infra"))
	w.Judge()
	return w
}

func TestReleaseFailsOnWhatKeepsItsSpecFromBeingApplied(t *testing.T) {
	w := releaseBehindDependencies(t)
	w.Patch("Kustomization/infra", failingOn("1"))
	w.After(time.Hour).Requires(verdict.Pending, "AwaitingChange", "dependency 'shop/db' is not ready")
	w.Patch("Kustomization/infra", failingOn("2"))
	w.Requires(verdict.Pending, "BuildFailed", "depends on kustomization/infra, which reports: it is broken")
	w.After(time.Second).Patch("Kustomization/infra", progressing)
	w.Requires(verdict.Pending, "AwaitingChange", "")
	w.After(judge.ErrorGrace).Patch("Kustomization/infra", failingOn("2"))
	w.Requires(verdict.Failed, "BuildFailed", "")

	w = releaseBehindDependencies(t)
	w.Patch("Kustomization/db", `spec: {suspend: true}`)
	w.Requires(verdict.Pending, "Suspended", "depends on kustomization/db, which has not applied commit 2222222; kustomization/db is suspended")
	w.After(judge.ErrorGrace).Requires(verdict.Failed, "Suspended", "")
}

func TestFailureAboveATargetIsNotBlamedBehindAHealthCheck(t *testing.T) {
	for _, failing := range []string{"apps", "infra"} {
		w := releaseBehindDependencies(t)
		w.Patch("Kustomization/root", applied("1", ""))
		w.Patch("Kustomization/root", checkingHealthOf("1"))
		w.Patch("Kustomization/"+failing, failingOn("2"))
		w.Judge()
		w.After(time.Hour).Requires(verdict.Pending, "AwaitingChange", "earlier health check")
		w.Patch("Kustomization/root", applied("2", ""))
		w.Requires(verdict.Pending, "BuildFailed", failing)
		w.After(judge.ErrorGrace).Requires(verdict.Failed, "BuildFailed", failing)
	}
}

func TestFixInATargetsSpecIsNotBlamedWhileItWaitsBehindADependency(t *testing.T) {
	w := waitForCommit(t, kustomizationAt("a", "root", "1"), kustomizationAt("root", "", "1"), kustomizationAt("infra", "", "1"))
	w.Patch("Kustomization/root", waitingFor("infra"))
	w.Patch("Kustomization/a", failingOn("2"))
	w.Judge()
	w.After(time.Minute).Judge()
	w.After(time.Hour).Requires(verdict.Pending, "BuildFailed", "dependency 'shop/infra' is not ready")
	w.Patch("Kustomization/infra", failingOn("2"))
	w.Judge()
	w.After(judge.ErrorGrace).Requires(verdict.Failed, "BuildFailed", "")
}

const (
	progressing = `status: {conditions: [{type: Ready, status: Unknown, reason: Progressing}]}`
	refused     = `status: {conditions: [{type: Ready, status: "False", reason: InvalidCELExpression}, {type: Stalled, status: "True", reason: InvalidCELExpression}]}`
)

func TestStoppedDependencyIsNotBlamedUntilItsParentHasApplied(t *testing.T) {
	for _, trouble := range []string{failingOn("2"), `spec: {suspend: true}`, refused} {
		for _, wait := range []string{checkingHealthOf("1"), waitingFor("crds"), progressing} {
			w := releaseBehindDependencies(t)
			w.Create(kustomizationAt("crds", "", "1"))
			w.Patch("Kustomization/root", applied("1", ""))
			w.Patch("Kustomization/root", wait)
			w.Patch("Kustomization/infra", trouble)
			w.Judge()
			w.After(time.Hour).Requires(verdict.Pending, "AwaitingChange", "kustomization/root, which may mend kustomization/infra")
		}
	}
}

func TestParentThatCannotBringAFixHidesNoFailure(t *testing.T) {
	for name, patch := range map[string]string{"Kustomization/crds": failingOn("2"), "Kustomization/root": `spec: {sourceRef: {name: again}}`} {
		w := releaseBehindDependencies(t)
		w.Create(kustomizationAt("crds", "", "1"), secondSource("1"))
		w.Patch("Kustomization/root", applied("1", ""))
		w.Patch("Kustomization/root", waitingFor("crds"))
		w.Patch("Kustomization/infra", failingOn("2"))
		w.Patch(name, patch)
		w.Judge()
		w.After(judge.ErrorGrace).Requires(verdict.Failed, "BuildFailed", "kustomization/infra")
	}
}

// stillLoading is a cluster in which the objects of one name have yet to be read.
type stillLoading struct {
	*judge.Cluster
	name string
}

func (c stillLoading) Find(q lookup.Query) ([]*object.Object, lookup.Access) {
	if q.Name == c.name {
		return nil, lookup.Loading
	}
	return c.Cluster.Find(q)
}

func TestDependencysFailureIsNotBlamedWhileItsParentIsRead(t *testing.T) {
	w := releaseBehindDependencies(t)
	w.Patch("Kustomization/infra", failingOn("2"))
	w.Input.Related = stillLoading{&w.Cluster, "root"}
	w.Requires(verdict.Pending, "Loading", "")
	w.Input.Related = &w.Cluster
	w.After(time.Hour).Requires(verdict.Pending, "BuildFailed", "")
}

func TestTargetsOwnFailureCountsBehindAStalledDependency(t *testing.T) {
	w := waitForCommit(t, kustomizationAt("a", "root", "1"), kustomizationAt("root", "", "1"), kustomizationAt("infra", "", "1"))
	w.Patch("Kustomization/root", waitingFor("infra"))
	w.Patch("Kustomization/infra", refused)
	w.Patch("Kustomization/a", failingOn("2"))
	w.Judge()
	w.After(judge.ErrorGrace).Requires(verdict.Failed, "BuildFailed", "")
}

func TestTargetIsHeldAgainWhenItsDefinerStopsWaitingForADependency(t *testing.T) {
	w := waitForCommit(t, kustomizationAt("a", "root", "1"), kustomizationAt("root", "", "1"), kustomizationAt("infra", "", "1"))
	w.Patch("Kustomization/root", waitingFor("infra"))
	w.Patch("Kustomization/a", failingOn("2"))
	w.Judge()
	w.After(time.Hour).Requires(verdict.Pending, "BuildFailed", "")
	w.Patch("Kustomization/root", progressing)
	w.Requires(verdict.Pending, "AwaitingChange", "kustomization/root, which applies its spec")
}

func TestEarlierHealthCheckDoesNotUseUpTheHold(t *testing.T) {
	w := waitForCommit(t, kustomizationAt("a", "root", "2"), kustomizationAt("root", "", "1"), kustomizationAt("infra", "", "1"))
	w.Patch("Kustomization/root", checkingHealthOf("1"))
	w.Judge()
	w.After(2*time.Minute).Patch("Kustomization/root", waitingFor("infra"))
	w.Requires(verdict.Pending, "AwaitingChange", "dependency 'shop/infra' is not ready")
}

func TestStrictKustomizationWaitsForItsSpec(t *testing.T) {
	start := func() *judge.Wait {
		w := waitForCommit(t, kustomizationAt("a", "apps", "2"), kustomizationAt("apps", "root", "2"), kustomizationAt("root", "root", "1"))
		w.Input.Strict = true
		w.Patch("Kustomization/root", checkingHealthOf("1"))
		w.Judge()
		w.After(time.Hour).Requires(verdict.Pending, "AwaitingChange", "kustomization/root, which applies the spec of kustomization/apps,")
		return w
	}
	w := start()
	w.Patch("Kustomization/root", applied("2", ""))
	w.RequiresGaps()

	w = start()
	w.Patch("Kustomization/root", failingOn("2"))
	w.Judge()
	w.After(judge.ErrorGrace).Requires(verdict.Failed, "BuildFailed", "it is broken")

	w = start()
	w.Patch("Kustomization/root", `spec: {suspend: true}`)
	w.RequiresGaps("NotApplied")
}

func TestUncheckedSpecComesWithItsCause(t *testing.T) {
	w := waitForCommit(t, kustomizationAt("a", "root", "2"), kustomizationAt("root", "", "1"))
	w.Patch("Kustomization/root", failingOn("2"))
	if gaps := w.Judge().Gaps; len(gaps) != 1 || !strings.HasSuffix(gaps[0].Message, "is not live: it is broken") {
		t.Errorf("the gaps are %v", gaps)
	}
}

func TestDependencysErrorOnAnotherRevisionIsNamed(t *testing.T) {
	w := releaseBehindDependencies(t)
	w.Patch("Kustomization/infra", failingOn("1"))
	w.After(time.Hour).Requires(verdict.Pending, "AwaitingChange", "is not ready, and kustomization/infra reports: it is broken")
}

func TestLaterCommitDoesNotPassATargetWhoseSpecIsAwaited(t *testing.T) {
	for _, strict := range []bool{false, true} {
		w := waitForCommit(t, kustomizationAt("a", "root", "2"), kustomizationAt("root", "root", "1"))
		w.Input.Strict = strict
		w.Patch("Kustomization/root", checkingHealthOf("1"))
		w.Judge()
		w.Patch("GitRepository/repo", fmt.Sprintf(`status: {artifact: {revision: %q}}`, commit("3")))
		w.Requires(verdict.Pending, "AwaitingChange", "kustomization/root")
		w.After(time.Minute).RequiresGaps("NotApplied")
		w.Patch("Kustomization/a", applied("3", ""))
		w.Requires(verdict.Failed, "Superseded", "")
	}
}

func TestStrictKustomizationDoesNotWaitLongForAnotherSource(t *testing.T) {
	w := waitForCommit(t, kustomizationAt("a", "root", "2"), kustomizationAt("root", "root", "1"), secondSource("1"))
	w.Input.Strict = true
	w.Patch("Kustomization/root", `spec: {sourceRef: {name: again}}`)
	w.Judge()
	w.After(time.Minute).RequiresGaps("NotApplied")
}
