package argocd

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

// hydrated has synced commit a, which the hydrator has made from commit 1.
func hydrated(t *testing.T) *judge.Wait {
	w := waitForCommit(t, synced("a", "a"))
	w.Patch("Application/a", `spec: {source: null, sourceHydrator: {drySource: {repoURL: r, targetRevision: main}}}`)
	hydrateCommit(w, "Hydrated", "1", "a")
	w.Requires(verdict.Pending, "AwaitingChange", "")
	return w
}

func hydrateCommit(w *judge.Wait, phase, dry, wet string) {
	op := fmt.Sprintf(`{phase: %s, drySHA: %s, hydratedSHA: %s, message: it does not render}`, phase, commit(dry), commit(wet))
	if w.Patch("Application/a", "status: {sourceHydrator: {currentOperation: "+op+"}}"); phase == "Hydrated" {
		w.Patch("Application/a", "status: {sourceHydrator: {lastSuccessfulOperation: "+op+"}}")
	}
}

func TestDryCommitIsLiveOnceWhatWasMadeFromItIsSynced(t *testing.T) {
	w := hydrated(t)
	hydrateCommit(w, "Hydrated", "2", "b")
	w.Requires(verdict.Pending, "AwaitingChange", "")
	w.Patch("Application/a", "status: {sync: {revision: "+commit("b")+"}}")
	w.RequiresGaps()
}

func hydratedFrom(w *judge.Wait, drySource string) {
	w.Patch("Application/a", fmt.Sprintf(`status: {sourceHydrator: {currentOperation: {sourceHydrator: {drySource: %s}},
		lastSuccessfulOperation: {sourceHydrator: {drySource: %[1]s}}}}`, drySource))
}

// liveThroughHydrator has the expected commit, and passes.
func liveThroughHydrator(t *testing.T) *judge.Wait {
	w := hydrated(t).FailOn("stuck")
	hydrateCommit(w, "Hydrated", "2", "a")
	hydratedFrom(w, `{repoURL: r, targetRevision: main}`)
	w.RequiresGaps()
	return w
}

func TestCommitIsNotHydratedAgainForANewDrySource(t *testing.T) {
	changeTo := func(drySource string) *judge.Wait {
		w := liveThroughHydrator(t)
		w.Patch("Application/a", `spec: {sourceHydrator: {drySource: `+drySource+`}}`)
		w.Requires(verdict.Pending, "StaleStatus", "the hydrator has not begun")
		hydratedFrom(w, drySource)
		return w
	}
	w := changeTo(`{path: other}`)
	w.Requires(verdict.Pending, "AwaitingSync", "does not hydrate a commit twice")
	w.After(judge.ErrorGrace).Requires(verdict.Failed, "AwaitingSync", "")

	w = changeTo(`{path: other}`)
	hydrateCommit(w, "Hydrated", "2", "b")
	w.Patch("Application/a", "status: {sync: {revision: "+commit("b")+"}}")
	w.RequiresGaps()

	changeTo(`{targetRevision: v2}`).RequiresGaps()
	changeTo(`{helm: {valuesObject: {replicas: 0}}}`).Requires(verdict.Pending, "AwaitingSync", "")

	w = changeTo(`{path: other}`)
	w.Input.ExpectRevision.Text, *w.Input.History = "3333333", check.History{}
	hydratedFrom(w, `{path: app}`)
	w.Judge()
	hydratedFrom(w, `{path: other}`)
	w.Requires(verdict.Pending, "AwaitingChange", "")
}

func TestOnlyTheExpectedCommitsHydrationFailsTheWait(t *testing.T) {
	w := hydrated(t)
	hydrateCommit(w, "Failed", "3", "")
	w.Judge()
	w.After(time.Hour).Requires(verdict.Pending, "AwaitingChange", "it does not render")
	hydrateCommit(w, "Failed", "2", "")
	w.Requires(verdict.Pending, "HydrationFailed", "it does not render")
	w.After(judge.ErrorGrace).Requires(verdict.Failed, "HydrationFailed", "it does not render")
}

func TestDryCommitThatIsNotHydratedStaysAwaited(t *testing.T) {
	w := hydrated(t)
	w.Patch("Application/a", "status: {sourceHydrator: {lastComparedDryRevision: "+commit("2")+"}}")
	requiresInTheEnd(w, verdict.Pending, "AwaitingChange", "the hydrator has seen commit 2222222 and has not hydrated it")
}

// skipHydration gives a new drySource, for which the hydrator reports the commits that it had.
func skipHydration(w *judge.Wait, drySource string) {
	w.Patch("Application/a", `spec: {sourceHydrator: {drySource: `+drySource+`}}`)
	hydratedFrom(w, drySource)
}

func TestHydrationThatIsSkippedWhileTheParentIsRefreshedIsSeen(t *testing.T) {
	w := liveThroughHydrator(t)
	dropped, kept := w.Input.History.Drop(check.Inherited{Generations: 1}, true)
	if !kept {
		t.Fatal("nothing is kept of a child that passes")
	}
	skipHydration(w, `{path: other}`)
	*w.Input.History = dropped.Resume(check.Inherited{})
	w.Requires(verdict.Pending, "AwaitingSync", "does not hydrate a commit twice")
}

func TestSkippedHydrationIsOnlyNamedUnderAnImage(t *testing.T) {
	w := liveThroughHydrator(t).ExpectImage("web:2")
	w.Input.ExpectRevision.Text, *w.Input.History = "", check.History{}
	w.Patch("Application/a", `status: {resources: [{group: apps, version: v1, kind: Deployment, namespace: shop, name: web, status: Synced}]}`)
	w.Judge()
	skipHydration(w, `{kustomize: {images: ["web:2"]}}`)
	w.Children.Stage = change.Awaited
	requiresInTheEnd(w, verdict.Pending, "AwaitingSync", "does not hydrate a commit twice")
	w.Children.Stage = change.Serving
	w.RequiresGaps()
}
