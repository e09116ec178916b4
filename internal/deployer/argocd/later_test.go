package argocd

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/test/judge"
)

// syncedAt has the Application in sync with one commit, while its last sync is of another.
func syncedAt(w *judge.Wait, compared, synced, phase string) *judge.Wait {
	w.Patch("Application/a", fmt.Sprintf(`status: {sync: {revision: %s}, operationState: {phase: %s, syncResult: {revision: %s}}}`,
		commit(compared), phase, commit(synced)))
	return w
}

func TestNothingIsDecidedOrRememberedBeforeGitAnswers(t *testing.T) {
	w := waitForCommit(t, synced("a", "2")).AllowLaterCommits()
	w.Requires(verdict.Met, "", "")
	out := syncedAt(w, "3", "3", "Succeeded").Requires(verdict.Pending, "AwaitingChange", "asking git whether commit 3333333 contains commit 2222222")
	if len(out.Questions) != 1 || out.Questions[0].Commit != strings.Repeat("3", 40) {
		t.Errorf("got the questions %v", out.Questions)
	}
	if out = w.GitSays(change.Contains, "3").Requires(verdict.Met, "", ""); out.Later != "the later commit 3333333 contains commit 2222222" {
		t.Errorf("got %q", out.Later)
	}
	syncedAt(w, "4", "4", "Succeeded").GitSays(change.InDoubt, "4").Requires(verdict.Pending, "AwaitingChange", "")
	w.GitSays(change.Apart, "4").Requires(verdict.Failed, "Superseded", "")
}

func TestYourOwnCommitPassesWithoutGit(t *testing.T) {
	syncedAt(waitForCommit(t, synced("a", "1")).AllowLaterCommits(), "2", "1", "Succeeded").Requires(verdict.Met, "", "")
}

func TestRevertIsARollbackThoughNoSyncFollows(t *testing.T) {
	w := waitForCommit(t, synced("a", "1")).AllowLaterCommits().GitSays(change.Apart, "1").GitSays(change.Reverts, "3")
	syncedAt(w, "3", "1", "Succeeded").Requires(verdict.Failed, "RolledBack", "which reverts commit 2222222")
}

func TestFailedSyncUnderALaterCommitThatNeedsNone(t *testing.T) {
	w := waitForCommit(t, synced("a", "1")).AllowLaterCommits().GitSays(change.Apart, "1").GitSays(change.Contains, "3", "4")
	syncedAt(w, "4", "2", "Failed").Requires(verdict.Failed, "SyncFailed", "")
	syncedAt(w, "4", "3", "Failed").Requires(verdict.Failed, "SyncFailed", "")
	w.Patch("Application/a", `status: {history: [{revision: `+commit("2")+`}]}`) // so the sync that has failed is someone else's
	w.RequiresGaps("LastSyncFailed")
}

func TestOnlyAWholeSyncIsKeptByALaterCommit(t *testing.T) {
	for request, want := range map[string]verdict.State{`{}`: verdict.Met, `{dryRun: true}`: verdict.Pending, `{resources: [{name: web}]}`: verdict.Pending} {
		w := syncedAt(waitForCommit(t, synced("a", "1")), "3", "2", "Succeeded")
		w.Patch("Application/a", `status: {operationState: {operation: {sync: `+request+`}}}`)
		if out := w.Judge(); out.State != want {
			t.Errorf("%s: got %+v", request, out.Verdict)
		}
	}
}

func TestApplicationInAnotherCluster(t *testing.T) {
	w := waitForCommit(t, strings.ReplaceAll(synced("a", "1"), "in-cluster", "prod")).ExpectImage("web:2")
	w.Input.ExpectRevision.Text = ""
	reports := func(health, images string) *judge.Wait {
		w.Patch("Application/a", fmt.Sprintf(`status: {health: {status: %s}, summary: {images: [%s]},
			resources: [{group: apps, kind: Deployment, namespace: shop, name: web, status: Synced, health: {status: %[1]s}}]}`, health, images))
		return w
	}
	reports("Healthy", `"web:1"`).Requires(verdict.Pending, "AwaitingChange", "its pods have the image web:1, and web:2 is expected")
	reports("Degraded", `"web:1"`).Judge()
	w.After(time.Hour).Requires(verdict.Pending, "NotReady", "web:2 is expected")
	reports("Degraded", `"web:1", "web:2"`).Requires(verdict.Pending, "Degraded", "deployment/web is Degraded")
	w.After(judge.ErrorGrace).Requires(verdict.Failed, "Degraded", "cluster-contexts: prod=CONTEXT")
	reports("Healthy", `"web:1", "web:2"`).Requires(verdict.Pending, "RollingOut", "still have the image web:1")
	reports("Progressing", `"web:2"`).For("create").Requires(verdict.Pending, "NotReady", "")
	reports("Healthy", `"web:2"`).RequiresGaps("OtherCluster")

	w.Input.ClusterContexts = w.Input.ClusterContexts.With("prod", "eu")
	if child := w.RequiresChildren("Deployment/web required")["Deployment/web"]; child.Context != "eu" {
		t.Errorf("got %+v", child)
	}
}
