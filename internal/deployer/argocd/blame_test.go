package argocd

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

// These tests are about whose error or hold-up it is. They use the hand-made objects of path_test.go.

// startSync has an Application sync commit 2, which changes the Deployment web and the Application child.
func startSync(w *judge.Wait, ago time.Duration, message string) {
	w.Patch("Application/a", fmt.Sprintf(`{operation: {sync: {}}, status: {conditions: null, sync: {status: OutOfSync, revision: %s},
		operationState: {phase: Running, startedAt: %q, message: %q, syncResult: {revision: %[1]s}},
		resources: [{group: apps, version: v1, kind: Deployment, namespace: shop, name: web, status: OutOfSync},
			{group: argoproj.io, version: v1alpha1, kind: Application, namespace: shop, name: child, status: OutOfSync}]}}`,
		commit("2"), w.Now.Add(-ago).Format(time.RFC3339), message))
}

func childrenOfSync(w *judge.Wait) map[string]check.Child {
	return w.RequiresChildren("Deployment/web required", "Application/child required")
}

func TestChildIsNotStuckOnASpecThatItsParentIsReplacing(t *testing.T) {
	parent := waitForCommit(t, synced("a", "1"))
	startSync(parent, 0, "waiting for completion of hook batch/Job/migrate")
	w := waitForCommit(t, synced("a", "1")).FailOn("stuck").AsChild()
	w.Input.Inherited = childrenOfSync(parent)["Application/child"].Inherited
	comparisonError(w, time.Hour, "failed to list refs: repository not found")
	w.Judge()
	w.After(time.Hour).Requires(verdict.Pending, "SourceNotReady", "")
	for _, parentIsAtWork := range []bool{false, true, false} {
		w.Input.Link.Delivery.Phase = change.Delivered
		if parentIsAtWork {
			w.Input.Link.Delivery.Phase = change.Underway
		}
		w.Requires(verdict.Pending, "SourceNotReady", "repository not found")
	}
	w.After(judge.ErrorGrace).Requires(verdict.Failed, "SourceNotReady", "")
}

// waitForImage is for an image that the Application's Deployment does not have yet. A stuck state ends it.
func waitForImage(t *testing.T) *judge.Wait {
	w := judge.New(t, check.NewTable(Kinds()), synced("a", "1")).ExpectImage("web:2").FailOn("stuck")
	w.Children.Stage = change.Awaited
	return w
}

// requiresInTheEnd requires the verdict that the present state comes to when every grace has run out.
func requiresInTheEnd(w *judge.Wait, state verdict.State, reason, text string) {
	w.Judge()
	w.After(time.Hour).Requires(state, reason, text)
}

func TestSyncThatALaterCommitHasOvertakenMayBringTheImage(t *testing.T) {
	w := waitForImage(t)
	startSync(w, time.Hour, "waiting for completion of hook batch/Job/migrate")
	w.Patch("Application/a", "status: {sync: {revision: "+commit("3")+"}}")
	requiresInTheEnd(w, verdict.Pending, "BlockedByEarlierSync", "an earlier sync, of commit 2222222")
}

func TestPruneThatAwaitsConfirmationBlocksAnImage(t *testing.T) {
	w := waitForImage(t)
	startSync(w, 0, "waiting for pruning confirmation of /ConfigMap/old")
	requiresInTheEnd(w, verdict.Failed, "AwaitingSync", "pruning confirmation")
}

func TestOutageOfTheDestinationIsNoFaultOfTheCommit(t *testing.T) {
	w := waitForCommit(t, synced("a", "1"))
	startSync(w, 0, "connection refused. Retrying attempt #1 at 1PM.")
	w.Patch("Application/a", fmt.Sprintf(`status: {sync: {status: Unknown}, operationState: {finishedAt: %q}, conditions: [{type: ComparisonError,
		lastTransitionTime: %[1]q, message: "Failed to load live state: failed to get cluster info for eu: i/o timeout"}]}`, w.Timestamp()))
	requiresInTheEnd(w, verdict.Pending, "DestinationNotReady", "i/o timeout")
}

func TestSetsOwnErrorCountsIfItCameDuringTheWait(t *testing.T) {
	for ago, want := range map[time.Duration]verdict.State{-time.Second: verdict.Failed, time.Second: verdict.Pending} {
		w := waitForCommit(t, set("app"), synced("a", "1"))
		w.Patch("ApplicationSet/set", fmt.Sprintf(`status: {conditions: [{type: ErrorOccurred, status: "True", reason: ApplicationValidationError,
			message: duplicate name, lastTransitionTime: %q}]}`, w.Now.Add(-ago).Format(time.RFC3339)))
		w.Judge()
		if got := w.After(time.Hour).Judge(); got.State != want || !strings.Contains(got.Message, "duplicate name") {
			t.Errorf("an error from %s ago: got %+v", ago, got.Verdict)
		}
	}
}

func TestFailedSyncIsAGapOnlyIfItHasAppliedSomething(t *testing.T) {
	const hook = `{kind: Job, name: migrate, status: Synced, hookType: PreSync, hookPhase: Failed}`
	for results, want := range map[string][]string{hook: nil, hook + `, {kind: Deployment, name: web, status: Synced}`: {"LastSyncFailed"}} {
		w := syncedAt(waitForCommit(t, synced("a", "1")), "2", "3", "Failed")
		w.Patch("Application/a", `status: {operationState: {syncResult: {resources: [`+results+`]}}}`)
		w.RequiresGaps(want...)
	}
}

func TestCommitThatNeededNoSyncIsNotRolledBackByAnOutage(t *testing.T) {
	w := waitForCommit(t, synced("a", "1"))
	w.Judge()
	w.Patch("Application/a", "status: {health: {status: Progressing}, sync: {revision: "+commit("2")+"}}")
	w.Judge()
	comparisonError(w, 0, "failed to list refs: connection refused")
	w.Requires(verdict.Pending, "SourceNotReady", "connection refused")
	w.Patch("Application/a", "status: {conditions: null, sync: {status: OutOfSync}, history: [{revision: "+commit("1")+"}, {revision: "+commit("3")+"}]}")
	w.Requires(verdict.Failed, "Superseded", "")
}

func TestSyncErrorGetsItsOwnGraceAfterARenderError(t *testing.T) {
	w := waitForCommit(t, synced("a", "1"))
	w.Judge()
	comparisonError(w, 0, "no such file")
	w.Requires(verdict.Pending, "ComparisonError", "")
	startSync(w.After(judge.ErrorGrace-time.Second), 0, "the webhook is not up. Retrying attempt #1 at 1PM.")
	w.Patch("Application/a", fmt.Sprintf("status: {operationState: {finishedAt: %q}}", w.Timestamp()))
	w.Judge()
	w.After(judge.ErrorGrace-time.Second).Requires(verdict.Pending, "SyncFailed", "the webhook is not up")
	w.After(time.Second).Requires(verdict.Failed, "SyncFailed", "the webhook is not up")
}

func TestRenderErrorOfATagIsTheCommitsButNotAnotherVersions(t *testing.T) {
	for expected, want := range map[string]verdict.State{"2222222": verdict.Failed, "v1.2.3": verdict.Failed, "v1.2.4": verdict.Pending} {
		w := waitForCommit(t, synced("a", "1"))
		w.Input.ExpectRevision.Text = expected
		w.Judge()
		comparisonError(w, 0, "no such file")
		w.Patch("Application/a", `{spec: {source: {targetRevision: v1.2.3}}, status: {sync: {revision: v1.2.3, comparedTo: {source: {targetRevision: v1.2.3}}}}}`)
		w.Judge()
		if got := w.After(time.Hour).Judge(); got.State != want {
			t.Errorf("expecting %s: got %+v", expected, got.Verdict)
		}
	}
}

func TestRevertIsNotLiveUntilItHasBeenComparedAfterTheSyncThatItUndoes(t *testing.T) {
	for _, expected := range []string{"2222222", ""} {
		w := waitForCommit(t, synced("a", "2"))
		w.Input.ExpectRevision.Text = expected
		at := func(d time.Duration) string { return w.Now.Add(d).Format(time.RFC3339) }
		w.Patch("Application/a", fmt.Sprintf(`status: {reconciledAt: %q, history: [{revision: %s}],
			operationState: {phase: Running, syncResult: {revision: %s}}}`, at(-time.Second), commit("0"), commit("1")))
		w.Requires(verdict.Pending, "BlockedByEarlierSync", "")
		w.Patch("Application/a", fmt.Sprintf(`status: {operationState: {phase: Succeeded, finishedAt: %q}}`, at(0)))
		w.After(time.Hour).Requires(verdict.Pending, "StaleStatus", "has just ended")
		w.Patch("Application/a", fmt.Sprintf(`status: {reconciledAt: %q, operationState: {finishedAt: %[1]q}}`, at(0)))
		out := w.Requires(verdict.Pending, "StaleStatus", "has just ended")
		w.After(out.Recheck).RequiresGaps()
	}
}

func TestFailedSyncNamesTheResource(t *testing.T) {
	for entry, want := range map[string]string{
		`{kind: ServiceMonitor, name: web, status: SyncFailed, message: no such kind}`:                 "servicemonitor/web: no such kind",
		`{kind: Job, name: migrate, status: Synced, hookPhase: Failed, message: it has hit its limit}`: "job/migrate: it has hit its limit",
	} {
		w := waitForCommit(t, synced("a", "1"))
		startSync(w, 0, "tasks are not valid")
		w.Patch("Application/a", `{operation: null, status: {operationState: {phase: Failed, syncResult: {resources: [{kind: Service, name: fine, status: Synced}, `+entry+`]}}}}`)
		w.Requires(verdict.Failed, "SyncFailed", want)
	}
}
