package check_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/test/judge"
)

const overQuota = `pods "web-2-a" is forbidden: exceeded quota: compute`

// refused waits for a Deployment that cannot create the pod of its new revision, while the old pod is still there.
func refused(t *testing.T, message string) *judge.Wait {
	w := deployment(t)
	setImage(w, "web:2")
	w.Create(doc("ReplicaSet/web-2", "Deployment/web", "spec: {"+template("web:2")+"}"))
	refuse(w, message)
	return w
}

func refuse(w *judge.Wait, message string) {
	w.Patch("Deployment/web", fmt.Sprintf(`status: {updatedReplicas: 0, conditions: [
		{type: ReplicaFailure, status: "True", reason: FailedCreate, message: %q, lastTransitionTime: %q}]}`,
		message, w.Timestamp()))
}

func requireFailureAfterGrace(t *testing.T, w *judge.Wait) {
	t.Helper()
	requireRecheck(t, w.Requires(verdict.Pending, "ReplicaFailure", "it cannot create pods"), judge.ErrorGrace)
	w.After(judge.ErrorGrace).Requires(verdict.Failed, "ReplicaFailure", "it cannot create pods")
}

func TestReplicaFailureGetsOnlyErrorGrace(t *testing.T) {
	requireFailureAfterGrace(t, refused(t, overQuota)) // the old pod is not going, so it will free nothing

	w := refused(t, `pods "web-2-a" is forbidden: violates PodSecurity`)
	w.Patch("Pod/web-1-a", terminating)
	requireFailureAfterGrace(t, w)
}

func TestQuotaThatTerminatingPodsHold(t *testing.T) {
	const held = 2 * time.Minute
	w := refused(t, overQuota)
	w.Patch("Pod/web-1-a", terminating)
	w.Requires(verdict.Pending, "RollingOut", "its terminating pods still hold the quota")
	w.After(held).Requires(verdict.Pending, "RollingOut", "its terminating pods still hold the quota")

	// The controller has backed off, so it gets twice as long again, and then error-grace.
	w.Delete("Pod/web-1-a")
	requireRecheck(t, w.Requires(verdict.Pending, "ReplicaFailure", "exceeded quota"), 2*held+judge.ErrorGrace)
	w.After(2*held+judge.ErrorGrace-time.Second).Requires(verdict.Pending, "ReplicaFailure", "")
	w.After(time.Second).Requires(verdict.Failed, "ReplicaFailure", "exceeded quota")
}

func TestQuotaAllowanceEndsWithTheFailure(t *testing.T) {
	w := refused(t, overQuota)
	w.Patch("Pod/web-1-a", terminating)
	w.Judge()
	w.After(time.Minute).Delete("Pod/web-1-a")
	w.Judge()
	w.Patch("Deployment/web", "status: {conditions: []}")
	w.Requires(verdict.Pending, "RollingOut", "")
	refuse(w, overQuota)
	requireFailureAfterGrace(t, w)
}

func TestProgressDeadlineEndsTheQuotaAllowance(t *testing.T) {
	w := refused(t, overQuota)
	w.Patch("Pod/web-1-a", terminating)
	w.Judge()
	w.After(time.Minute).Patch("Deployment/web", fmt.Sprintf(`status: {conditions: [
		{type: ReplicaFailure, status: "True", message: %q},
		{type: Progressing, status: "False", reason: ProgressDeadlineExceeded, lastTransitionTime: %q}]}`,
		overQuota, w.Timestamp()))
	w.Requires(verdict.Failed, "ProgressDeadlineExceeded", "")
}
