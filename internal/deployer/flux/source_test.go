package flux

import (
	"fmt"
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/test/judge"
)

// The objects in this file are hand-made, as those of path_test.go are.

// belowRoot judges the first object as a child of a root that has commit 2 from gitrepository/repo.
func belowRoot(t *testing.T, docs ...string) *judge.Wait {
	return waitForCommit(t, docs...).FedFrom(change.Place{Object: "GitRepository shop/repo", Repository: "git.example.com/repo", Ref: "master"})
}

// releaseOfChart has installed version 1.0.0 of helmchart/chart. It is applied by kustomization/apps.
var releaseOfChart = fmt.Sprintf(`{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease,
	metadata: {name: a, labels: {%sname: apps, %[1]snamespace: shop}}, spec: {chartRef: {kind: HelmChart, name: chart}},
	status: {%s, lastAttemptedRevision: 1.0.0, history: [{version: 1, status: deployed, chartVersion: 1.0.0}], inventory: {entries: []}}}`, kustomizePrefix, isReady)

func chartFrom(repository, digit string) string {
	return fmt.Sprintf(`{apiVersion: source.toolkit.fluxcd.io/v1, kind: HelmChart, metadata: {name: chart},
		spec: {sourceRef: {kind: GitRepository, name: %s}}, status: {%s, observedSourceArtifactRevision: %q, artifact: {revision: 1.0.0}}}`,
		repository, isReady, commit(digit))
}

func stalledSince(since string) string {
	return fmt.Sprintf(`status: {conditions: [{type: Stalled, status: "True", reason: Refused, message: it is broken, lastTransitionTime: %q},
		{type: Ready, status: "False", reason: Refused, message: it is broken, lastTransitionTime: %[1]q}]}`, since)
}

func TestSourceWhoseNewSpecCannotBeFetchedHoldsUpWhatItFeeds(t *testing.T) {
	pinned := sourceWith("GitRepository", "pinned", commit("7"))
	kustomization := belowRoot(t, kustomizationAt("a", "", "7"), pinned)
	kustomization.Patch("Kustomization/a", `spec: {sourceRef: {name: pinned}}`)
	for _, w := range []*judge.Wait{kustomization, belowRoot(t, releaseOfChart, chartFrom("pinned", "7"), pinned)} {
		w.Patch("GitRepository/pinned", `{metadata: {generation: 1}, status: {observedGeneration: 1, `+notReady("GitOperationFailed", atThePush)+`}}`)
		w.RequiresGaps() // this is an outage, and the artifact is still that of the spec
		w.Patch("GitRepository/pinned", `{metadata: {generation: 2}, spec: {ref: {tag: v9}},
			status: {conditions: [{type: Ready, status: "False", observedGeneration: 2, message: no such tag}]}}`)
		w.Requires(verdict.Pending, "SourceNotReady", "gitrepository/pinned is not ready: no such tag")
	}
}

func TestRequestThatNothingAnswersHoldsNothingUp(t *testing.T) {
	registry := `{apiVersion: source.toolkit.fluxcd.io/v1, kind: HelmRepository, metadata: {name: a}, spec: {type: oci}}`
	for name, doc := range map[string]string{"HelmRepository/a": registry, "ExternalArtifact/a": sourceWith("ExternalArtifact", "a", "1.0.0")} {
		w := judge.New(t, check.NewTable(Kinds()), doc)
		w.Patch(name, fmt.Sprintf(`metadata: {annotations: {%s: now}}`, requestedAt))
		w.RequiresGaps()
	}
}

func TestListedChartIsNotBlamedForThePreviousCommit(t *testing.T) {
	for repository, reason := range map[string]string{"repo": "StaleStatus", "again": "SourceNotReady"} {
		w := belowRoot(t, chartFrom(repository, "1"), secondSource("1"))
		w.Patch("HelmChart/chart", stalledSince(longAgo))
		w.After(time.Hour).Requires(verdict.Pending, reason, "it is broken")
		w.Patch("GitRepository/again", fmt.Sprintf(`status: {artifact: {revision: %q}}`, commit("2")))
		w.Patch("HelmChart/chart", fmt.Sprintf(`status: {observedSourceArtifactRevision: %q}`, commit("2")))
		w.Requires(verdict.Pending, "Refused", "it is broken")
		w.After(judge.ErrorGrace).Requires(verdict.Failed, "Refused", "it is broken")
	}
}

func TestReleaseKeepsTheCommitThroughOneThatChangesNothingOfIt(t *testing.T) {
	upgrade := func(meanwhile string) *judge.Wait {
		w := belowRoot(t, releaseOfChart, chartFrom("again", "2"), secondSource("2"))
		w.Patch("HelmChart/chart", `status: {artifact: {revision: 1.1.0}}`)
		w.Patch("HelmRelease/a", `status: {lastAttemptedRevision: 1.1.0, conditions: [{type: Ready, status: Unknown, reason: Progressing}]}`)
		w.Requires(verdict.Pending, "RollingOut", "")
		w.Patch("GitRepository/again", fmt.Sprintf(`status: {artifact: {revision: %q}}`, commit("3")))
		w.Patch("HelmChart/chart", fmt.Sprintf(`status: {observedSourceArtifactRevision: %q}`, commit("3")))
		w.Patch("HelmRelease/a", meanwhile)
		w.Patch("HelmRelease/a", `status: {`+isReady+`, history: [{version: 2, status: deployed, chartVersion: 1.1.0}]}`)
		return w
	}
	upgrade(`{}`).RequiresGaps()
	upgrade(`{metadata: {generation: 2}, status: {observedGeneration: 2}}`).Requires(verdict.Failed, "Superseded", "")
}

func TestLaterValuesReplaceTheCommit(t *testing.T) {
	w := waitForCommit(t, releaseOfChart, chartFrom("repo", "2"))
	released := func(number int, values string) {
		w.Patch("HelmRelease/a", fmt.Sprintf(`status: {lastAttemptedRevision: 1.1.0, lastAttemptedConfigDigest: %s, %s,
			history: [{version: %d, status: deployed, chartVersion: 1.1.0}]}`, values, isReady, number))
	}
	w.Patch("HelmChart/chart", `status: {artifact: {revision: 1.1.0}}`)
	released(2, "mine")
	w.Requires(verdict.Met, "", "")
	w.Patch("GitRepository/repo", fmt.Sprintf(`status: {artifact: {revision: %q}}`, commit("3")))
	w.Patch("HelmChart/chart", fmt.Sprintf(`status: {observedSourceArtifactRevision: %q}`, commit("3")))
	w.Requires(verdict.Met, "", "")
	released(3, "theirs")
	w.Requires(verdict.Failed, "Superseded", "")
}

func TestDeletedReleaseIsGoneOnceItsObjectsAre(t *testing.T) {
	w := waitForCommit(t, releaseOfChart).For("delete")
	w.Input.ExpectRevision.Text = ""
	w.Patch("HelmRelease/a", `status: {inventory: {entries: [{id: shop_web_apps_Deployment, v: v1}]}}`)
	w.Judge()
	w.Delete("HelmRelease/a")
	w.RequiresChildren("Deployment/web required")
}

func TestUpgradeThatDoesNotRenderBlamesNoRelease(t *testing.T) {
	w := waitForCommit(t, releaseOfChart, chartFrom("repo", "2"))
	w.Patch("HelmRelease/a", `status: {conditions: [{type: Ready, status: "False", reason: UpgradeFailed, message: it is broken},
		{type: Released, status: "False", reason: UpgradeFailed, message: it is broken}]}`)
	w.Requires(verdict.Pending, "UpgradeFailed", "the upgrade to chart 1.0.0 has failed: it is broken")
}

func TestInstallThatDoesNotRenderNeedsNoRecord(t *testing.T) {
	w := waitForCommit(t, releaseOfChart, chartFrom("repo", "2"))
	w.Input.ExpectRevision.Text = ""
	w.Patch("HelmRelease/a", `status: {history: null, `+notReady("InstallFailed", atThePush)+`}`)
	if children := w.Judge().Children; len(children) != 1 || !children[0].Optional {
		t.Errorf("got the children %+v", children)
	}
}
