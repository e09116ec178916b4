package flux

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/test/judge"
)

// The objects in this file are hand-made. They have the states that are hard to record: those that depend on who is
// first, on the clock or on a role. A commit is given as its one repeated digit, and commit 2 is the expected one.

const (
	isReady   = `conditions: [{type: Ready, status: "True"}]`
	longAgo   = "2029-01-01T00:00:00Z"
	atThePush = "2030-01-01T00:00:00Z"
)

func commit(digit string) string { return "main@sha1:" + strings.Repeat(digit, 40) }

func notReady(reason, since string) string {
	return fmt.Sprintf(`conditions: [{type: Ready, status: "False", reason: %s, message: it is broken, lastTransitionTime: %q}]`, reason, since)
}

func sourceWith(kind, name, revision string) string {
	return fmt.Sprintf(`{apiVersion: source.toolkit.fluxcd.io/v1, kind: %s, metadata: {name: %s}, spec: {url: "https://git.example.com/%[2]s"},
		status: {%s, artifact: {revision: %q, lastUpdateTime: %q}}}`, kind, name, isReady, revision, atThePush)
}

// kustomizationAt is fed from gitrepository/repo, and is applied by the Kustomization that parent names.
func kustomizationAt(name, parent, digit string) string {
	return fmt.Sprintf(`{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization,
		metadata: {name: %s, labels: {%sname: %q, %[2]snamespace: shop}}, spec: {sourceRef: {kind: GitRepository, name: repo}}, %[4]s}`,
		name, kustomizePrefix, parent, applied(digit, ""))
}

func waitForCommit(t *testing.T, docs ...string) *judge.Wait {
	w := judge.New(t, check.NewTable(Kinds()), append(docs, sourceWith("GitRepository", "repo", commit("2")))...)
	w.Input.ExpectRevision.Text = "2222222"
	return w
}

func TestRetriesDoNotRestartTheGrace(t *testing.T) {
	w := waitForCommit(t, kustomizationAt("a", "", "1"))
	fails := fmt.Sprintf(`status: {lastAttemptedRevision: %q, %s}`, commit("2"), notReady("BuildFailed", atThePush))
	w.Patch("Kustomization/a", fails)
	w.Requires(verdict.Pending, "BuildFailed", "it is broken")
	w.After(judge.ErrorGrace-time.Second).Patch("Kustomization/a", `status: {conditions: [{type: Ready, status: Unknown, reason: Progressing}]}`)
	w.Requires(verdict.Pending, "RollingOut", "")
	w.After(time.Second).Requires(verdict.Pending, "RollingOut", "")
	w.Patch("Kustomization/a", fails)
	w.Requires(verdict.Failed, "BuildFailed", "it is broken")
}

func TestTheBranchIsNotDoubtedWhenTheSourceHasTheCommit(t *testing.T) {
	for fetched, doubted := range map[string]bool{"1": true, "2": false} {
		w := waitForCommit(t, kustomizationAt("a", "", "1"))
		w.Patch("GitRepository/repo", fmt.Sprintf(`status: {artifact: {revision: %q}}`, commit(fetched)))
		if got := w.Judge(); strings.Contains(got.Advice, "on the branch") != doubted {
			t.Errorf("the source has commit %s, and the advice is %q", fetched, got.Advice)
		}
	}
}

func TestPreviousCommitsErrorEndsNothing(t *testing.T) {
	w := waitForCommit(t, kustomizationAt("a", "", "1"))
	w.Patch("Kustomization/a", "status: {"+notReady("BuildFailed", longAgo)+"}")
	w.Requires(verdict.Pending, "AwaitingChange", "BuildFailed")
	w.After(time.Hour).Requires(verdict.Pending, "AwaitingChange", "BuildFailed")
}

// secondSource is another GitRepository of the same repository as gitrepository/repo.
func secondSource(digit string) string {
	return strings.Replace(sourceWith("GitRepository", "again", commit(digit)), "example.com/again", "example.com/repo", 1)
}

func TestSourceThatMayNotBeReadHoldsNothingUp(t *testing.T) {
	w := waitForCommit(t, kustomizationAt("a", "root", "2"))
	w.Access["GitRepository"], w.Access["Kustomization"] = lookup.Denied, lookup.Denied
	w.RequiresGaps()
}

func TestChildThatIsFedFromElsewhereCatchesUpWithItsOwnSource(t *testing.T) {
	w := waitForCommit(t, kustomizationAt("a", "", "7"), sourceWith("ExternalArtifact", "built", commit("8")))
	w.FedFrom(change.Place{Object: "GitRepository shop/repo"})
	w.Patch("Kustomization/a", `spec: {sourceRef: {kind: ExternalArtifact, name: built}}`)
	w.Requires(verdict.Pending, "StaleStatus", "externalartifact/built has commit 8888888")
	w.Patch("Kustomization/a", applied("8", ""))
	w.RequiresGaps()
}

func TestSuspendedDependencyIsAStuckState(t *testing.T) {
	w := waitForCommit(t, kustomizationAt("a", "", "1"), kustomizationAt("infra", "", "1")).FailOn("stuck")
	w.Patch("Kustomization/a", `{spec: {dependsOn: [{name: infra}]}, status: {`+notReady(dependencyNotReady, atThePush)+`}}`)
	w.Requires(verdict.Pending, "AwaitingChange", "it is broken")
	w.Patch("Kustomization/infra", `spec: {suspend: true}`)
	w.Requires(verdict.Pending, "Suspended", "its dependency kustomization/infra is suspended")
	w.After(judge.ErrorGrace).Requires(verdict.Failed, "Suspended", "")
}

// releaseOf has installed version 1.0.0 of the chart in an object of that kind.
func releaseOf(t *testing.T, kind, revision string) *judge.Wait {
	return judge.New(t, check.NewTable(Kinds()), fmt.Sprintf(`{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: a},
		spec: {chartRef: {kind: %s, name: chart}}, status: {%s, lastAttemptedRevision: 1.0.0+abc, lastAttemptedRevisionDigest: "sha256:abc",
			history: [{version: 1, status: deployed, chartVersion: 1.0.0+abc}], inventory: {entries: [{id: shop_web_apps_Deployment, v: v1}]}}}`,
		kind, isReady), sourceWith(kind, "chart", revision))
}

func TestReleaseIsOfItsExternalArtifact(t *testing.T) {
	releaseOf(t, "ExternalArtifact", "latest@sha256:abc").RequiresGaps()
	releaseOf(t, "ExternalArtifact", "latest@sha256:def").Requires(verdict.Pending, "StaleStatus", "which it has not started to apply")
	for revision, want := range map[string]verdict.State{"1.0.0": verdict.Met, "1.1.0": verdict.Pending, "nightly": verdict.Met} {
		w := releaseOf(t, "ExternalArtifact", revision)
		if w.Patch("HelmRelease/a", `status: {lastAttemptedRevisionDigest: null}`); w.Judge().State != want {
			t.Errorf("%s: got %+v", revision, w.Judge().Verdict)
		}
	}
}

func TestChartVersionMatchesWhateverBuildIsAppended(t *testing.T) {
	for expected, want := range map[string]verdict.State{"1.0.0": verdict.Met, "v1.0.0": verdict.Met, "1.0.1": verdict.Pending} {
		w := releaseOf(t, "OCIRepository", "1.0.0@sha256:abc")
		if w.Input.ExpectRevision.Text = expected; w.Judge().State != want {
			t.Errorf("%s: got %+v", expected, w.Judge().Verdict)
		}
	}
}

func TestReleasePassesItsHealthChecksDown(t *testing.T) {
	w := releaseOf(t, "OCIRepository", "1.0.0@sha256:abc")
	w.Patch("HelmRelease/a", `spec: {healthCheckExprs: [{apiVersion: apps/v1, kind: Deployment, current: "status.replicas == 7"}]}`)
	child := w.RequiresChildren("Deployment/web required")["Deployment/web"]
	if child.HealthChecks.For(child.Kind.Guess()) == nil {
		t.Error("its Deployment is judged by the built-in rule")
	}
}

func TestMissingDependencyIsOnlyNamed(t *testing.T) {
	w := waitForCommit(t, kustomizationAt("a", "", "1")).FailOn("stuck")
	w.Patch("Kustomization/a", `{spec: {dependsOn: [{name: later}]}, status: {`+notReady(dependencyNotReady, atThePush)+`}}`)
	w.Judge()
	w.After(time.Hour).Requires(verdict.Pending, "AwaitingChange", "it is broken")
}

func TestImageIsNotHeldByARepositoryThatKeepsItsIndex(t *testing.T) {
	w := releaseOf(t, "HelmChart", "1.0.0")
	w.Create(sourceWith("HelmRepository", "charts", "sha256:abc"))
	w.Patch("HelmChart/chart", `spec: {version: 1.0.0, sourceRef: {kind: HelmRepository, name: charts}}`)
	w.Patch("HelmRepository/charts", `{metadata: {generation: 2}, status: {observedGeneration: 1,
		conditions: [{type: Ready, status: "False", reason: Failed, message: unauthorized, observedGeneration: 2}]}}`)
	w.Requires(verdict.Pending, "SourceNotReady", "helmrepository/charts")
	onlyNames := func(cause string, children ...string) {
		t.Helper()
		w.ExpectImage("web:2").FailOn("stuck").Children.Stage = change.Awaited
		w.RequiresChildren(children...)
		w.After(time.Hour).Requires(verdict.Pending, "SourceNotReady", cause)
	}
	onlyNames("unauthorized", "Deployment/web required")
	w.Patch("HelmRelease/a", "status: {"+notReady("UpgradeFailed", atThePush)+"}")
	onlyNames("UpgradeFailed", "Deployment/web required", "Release/a required")
}
