package argocd

import (
	"fmt"
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/test/judge"
)

// underParent waits for the Application a, which has commit 2, while the one that applies it still has commit 1.
func underParent(t *testing.T) *judge.Wait {
	w := waitForCommit(t, synced("a", "2"), synced("root", "1"))
	w.Patch("Application/a", `metadata: {annotations: {argocd.argoproj.io/tracking-id: "root:argoproj.io/Application:shop/a"}}`)
	parentHas(w, "1", "Synced")
	return w
}

func parentHas(w *judge.Wait, digit, status string) {
	w.Patch("Application/root", fmt.Sprintf(`status: {sync: {status: %s, revision: %s},
		resources: [{group: argoproj.io, kind: Application, namespace: shop, name: a, status: %[1]s}]}`, status, commit(digit)))
}

func TestParentThatHasNotLookedIsAGap(t *testing.T) {
	w := underParent(t)
	w.RequiresGaps("NotApplied")
	w.Patch("Application/root", `metadata: {annotations: {`+refresh+`: normal}}`)
	w.Requires(verdict.Pending, "AwaitingChange", "application/root, which applies its spec, has not seen commit 2222222")
}

func TestStrictWaitLastsUntilTheParentHasAppliedTheSpec(t *testing.T) {
	w := underParent(t)
	w.Input.Strict = true
	w.Requires(verdict.Pending, "AwaitingChange", "has not seen commit 2222222")
	parentHas(w, "2", "OutOfSync")
	w.Requires(verdict.Pending, "AwaitingChange", "has yet to apply that of commit 2222222")
	parentHas(w, "2", "Synced")
	w.RequiresGaps()
	parentHas(w, "3", "Synced")
	w.RequiresGaps()
}

func TestParentFromAnotherRepositoryIsNotAwaited(t *testing.T) {
	w := underParent(t)
	w.Patch("Application/root", `spec: {source: {repoURL: platform}}`)
	w.RequiresGaps()
}

func TestParentThatWillNotApplyTheSpecSaysWhy(t *testing.T) {
	w := underParent(t)
	parentHas(w, "2", "OutOfSync")
	w.Patch("Application/root", `status: {operationState: {phase: Succeeded, syncResult: {revision: `+commit("2")+`},
		operation: {sync: {resources: [{name: other}]}}}}`)
	w.Requires(verdict.Pending, "AwaitingChange", "has yet to apply")
	w.Patch("Application/root", `spec: {syncPolicy: null}`)
	w.Requires(verdict.Pending, "AwaitingSync", "its auto-sync is off")
	w.Patch("Application/root", `status: {operationState: {phase: Failed, message: it is invalid}}`)
	w.Requires(verdict.Failed, "SyncFailed", "application/root, which applies its spec, has failed to sync: it is invalid")
}

func TestParentAtTheLaterCommitThatKeepsYours(t *testing.T) {
	w := syncedAt(underParent(t), "3", "2", "Succeeded")
	parentHas(w, "3", "Synced")
	w.RequiresGaps()
}

func TestParentThatDoesNotRenderFailsAStrictWait(t *testing.T) {
	w := underParent(t)
	w.Input.Strict = true
	w.Patch("Application/root", fmt.Sprintf(`status: {sync: {status: Unknown, revision: main},
		conditions: [{type: ComparisonError, message: no such file, lastTransitionTime: %q}]}`, w.Timestamp()))
	w.Judge()
	w.After(judge.ErrorGrace).Requires(verdict.Failed, "ComparisonError", "application/root, which applies its spec, cannot get to commit 2222222: no such file")
}

func TestParentAtTheCommitThatTheTargetIsLeavingHasNotLooked(t *testing.T) {
	for _, strict := range []bool{false, true} {
		for _, syncPolicy := range []string{"{}", "null"} {
			w := waitForCommit(t, synced("a", "1"), synced("root", "1"))
			w.Input.Strict = strict
			w.Patch("Application/a", `metadata: {annotations: {argocd.argoproj.io/tracking-id: "root:argoproj.io/Application:shop/a"}}`)
			parentHas(w, "1", "Synced")
			w.Judge()
			w.Patch("Application/a", `status: {sync: {status: OutOfSync, revision: `+commit("2")+`}}`)
			w.Judge()
			w.Patch("Application/a", `spec: {syncPolicy: `+syncPolicy+`}`)
			w.Judge()
			w.After(time.Minute).Judge()
			w.Patch("Application/a", `status: {sync: {status: Synced}, operationState: {phase: Succeeded, syncResult: {revision: `+commit("2")+`}}}`)
			if strict {
				w.Requires(verdict.Pending, "AwaitingChange", "has not seen commit 2222222")
			} else {
				w.RequiresGaps("NotApplied")
			}
		}
	}
}

func TestParentAtTheLaterCommitOfATargetThatHasHadYours(t *testing.T) {
	w := underParent(t)
	w.RequiresGaps("NotApplied")
	w.Patch("Application/a", `status: {sync: {revision: `+commit("3")+`}}`)
	parentHas(w, "3", "Synced")
	w.RequiresGaps()
}
