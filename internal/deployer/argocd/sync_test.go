package argocd

import (
	"fmt"
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/test/judge"
)

// The objects in this file are hand-made, as those of path_test.go are.

func TestRemovedFieldDoesNotMakeARequestedSyncAnEarlierOne(t *testing.T) {
	syncWith := func(operation, source string) *judge.Wait {
		w := waitForCommit(t, synced("a", "2")).FailOn("stuck")
		w.Patch("Application/a", fmt.Sprintf(`status: {operationState: {phase: Running, startedAt: %q, operation: %s,
			syncResult: {revision: %s, source: {repoURL: r, %s}}}}`, w.Timestamp(), operation, commit("2"), source))
		w.Judge()
		return w.After(time.Minute)
	}
	const removed = `path: app, helm: {valuesObject: {debug: true}}`
	for _, operation := range []string{`{initiatedBy: {username: applicationset-controller, automated: true}}`, `{sync: {}}`} {
		w := syncWith(operation, removed)
		w.Requires(verdict.Pending, "NotReady", "its sync has not ended")
		w.Patch("Application/a", `status: {operationState: {phase: Failed, message: the smoke test has failed}}`)
		w.Requires(verdict.Pending, "SyncFailed", "")
		w.After(judge.ErrorGrace).Requires(verdict.Failed, "SyncFailed", "the smoke test has failed")
		syncWith(operation, `path: old`).Requires(verdict.Failed, "BlockedByEarlierSync", "")
	}
	for _, operation := range []string{`{initiatedBy: {automated: true}}`, `{initiatedBy: {username: admin}, sync: {source: {repoURL: r}}}`} {
		syncWith(operation, removed).Requires(verdict.Failed, "BlockedByEarlierSync", "")
	}
}

// afterRollingSync has an Application whose last sync was asked for by an ApplicationSet, and had other Helm fields.
func afterRollingSync(t *testing.T, phase string, ago time.Duration, was, is, status string) *judge.Wait {
	w := waitForCommit(t, synced("a", "2"))
	w.Patch("Application/a", fmt.Sprintf(`{spec: {source: {helm: {%[1]s}}}, status: {sync: {status: %[2]s, comparedTo: {source: {helm: {%[1]s}}}},
		operationState: {phase: %[3]s, message: hook, startedAt: %[4]q, finishedAt: %[4]q, operation: {initiatedBy: {username: applicationset-controller}},
			syncResult: {revision: %[5]s, source: {repoURL: r, path: app, helm: {%[6]s}}}}}}`,
		is, status, phase, w.Now.Add(-ago).Format(time.RFC3339), commit("2"), was))
	return w
}

const moreValues, fewerValues = `valuesObject: {a: 1, debug: true}`, `valuesObject: {a: 1}`

func TestWaitThatIsRunAgainFailsOnTheSameRollingSync(t *testing.T) {
	for _, status := range []string{"OutOfSync", "Synced"} {
		w := afterRollingSync(t, "Failed", time.Hour, moreValues, fewerValues, status)
		w.Judge()
		w.After(judge.ErrorGrace).Requires(verdict.Failed, "SyncFailed", "hook")
	}
}

func TestSyncWithMoreFieldsMayHavePutAnApplicationOutOfSync(t *testing.T) {
	w := afterRollingSync(t, "Succeeded", 0, moreValues, fewerValues, "Synced")
	w.Input.ExpectRevision.Text = ""
	w.Requires(verdict.Pending, "StaleStatus", "has just ended")
}

func TestBracesInAnApplicationsSourceAreText(t *testing.T) {
	w := afterRollingSync(t, "Failed", time.Second, `values: "a: {{ .Release.Name }}"`, `values: "b: {{ .Release.Name }}"`, "OutOfSync")
	w.Requires(verdict.Pending, "NotReady", "OutOfSync")
}

// rollingSet has reached this status for the Application a, at a commit.
func rollingSet(status, digit string) string {
	return fmt.Sprintf(`{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {name: set}, spec: {strategy: {type: RollingSync}},
		status: {applicationStatus: [{application: b, status: Healthy, targetRevisions: [%s]}, {application: a, status: %s, targetRevisions: [%s]}]}}`,
		commit("2"), status, commit(digit))
}

func TestFixThatRemovesAFieldIsNotBlamedWhileItAwaitsItsStep(t *testing.T) {
	for status, want := range map[string]verdict.State{"Waiting": verdict.Pending, "Progressing": verdict.Failed} {
		w := afterRollingSync(t, "Failed", time.Hour, moreValues, fewerValues, "OutOfSync")
		w.Create(rollingSet(status, "2"))
		w.Judge()
		if out := w.After(time.Hour).Judge(); out.State != want {
			t.Errorf("at %s, got %+v", status, out.Verdict)
		}
	}
}

func TestRollingSyncThatIsPastAnApplicationIsStuck(t *testing.T) {
	for _, c := range []struct {
		status, digit, reason string
		state                 verdict.State
	}{
		{"Healthy", "2", "AwaitingSync", verdict.Failed}, {"Progressing", "2", "AwaitingSync", verdict.Failed},
		{"Healthy", "1", "NotReady", verdict.Pending}, {"Waiting", "2", "NotReady", verdict.Pending}, {"Pending", "2", "NotReady", verdict.Pending},
	} {
		w := waitForCommit(t, synced("a", "2"), rollingSet(c.status, c.digit)).FailOn("stuck")
		w.Patch("Application/a", `{spec: {syncPolicy: null}, status: {sync: {status: OutOfSync}, resources: [{kind: ConfigMap, name: web, status: OutOfSync}]}}`)
		w.Judge()
		w.After(time.Minute).Judge()
		w.After(judge.ErrorGrace).Requires(c.state, c.reason, "out of sync")
	}
}
