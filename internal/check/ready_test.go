package check

import (
	"slices"
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

func TestCapturedObjects(t *testing.T) {
	for _, c := range []struct {
		name         string
		state        verdict.State
		reason, text string
	}{
		{"deployment-ready", verdict.Met, "", "2 of 2 pods are ready in rollout 1"},
		{"deployment-unprobed", verdict.Met, "", "1 of 1 pods"},
		{"deployment-rolling", verdict.Pending, "RollingOut", "0 of 2 new pods are ready; 2 old pods still serve busybox:1"},
		{"deployment-crashing", verdict.Pending, "CrashLoopBackOff", "exited with code 1, restarted 3 times"},
		{"deployment-fixing-a-crash", verdict.Pending, "RollingOut", "has not passed its probes"},
		{"deployment-paused-over-a-crash", verdict.Pending, "Paused", "rollout resume"},
		{"deployment-missing-image", verdict.Pending, "ImagePullBackOff", "busybox:missing"},
		{"deployment-unschedulable", verdict.Pending, "Unschedulable", "node affinity/selector"},
		{"statefulset-ready", verdict.Met, "", "2 of 2 pods"},
		{"statefulset-rolling", verdict.Pending, "RollingOut", "1 old pod still serves"},
		{"daemonset-ready", verdict.Met, "", "1 of 1 pods"},
		{"daemonset-rolling", verdict.Pending, "RollingOut", "0 of 1 pods"},
		{"job-complete", verdict.Met, "", "complete"},
		{"job-failed", verdict.Failed, "BackoffLimitExceeded", "exited with code 3"},
		{"pod-ready", verdict.Met, "", "Ready"},
	} {
		t.Run(c.name, func(t *testing.T) { captured(t, c.name).requires(t, c.state, c.reason, c.text) })
	}
}

func TestPodsThatWereReadBeforeTheRolloutDoNotPassForIt(t *testing.T) {
	f := captured(t, "deployment-ready")
	f.origin, f.docs = Selected, slices.DeleteFunc(f.docs, func(doc map[string]any) bool { return doc["kind"] == "ReplicaSet" })
	f.requires(t, verdict.Met, "", "2 of 2 pods")
	f.set("Deployment", "status.conditions", []any{map[string]any{
		"type": "Progressing", "status": "True", "reason": "NewReplicaSetAvailable", "message": `ReplicaSet "web-next" has successfully progressed.`,
	}}).requires(t, verdict.Pending, "RollingOut", "0 of 2 pods")
}

func TestNothingStaleOrDepartingIsReady(t *testing.T) {
	for name, kind := range map[string]string{"deployment-ready": "Deployment", "statefulset-ready": "StatefulSet", "daemonset-ready": "DaemonSet", "pod-ready": "Pod"} {
		f := captured(t, name).set(kind, "metadata.generation", 2)
		f.requires(t, verdict.Pending, "StaleStatus", "generation 1")
		f.rules.AcceptStale = true
		f.requires(t, verdict.Met, "", "")
		f.set(kind, "metadata.deletionTimestamp", "2100-01-01T00:00:00Z").requires(t, verdict.Pending, "Terminating", "being deleted")
	}
	captured(t, "deployment-ready").set("Deployment", "status", nil).set("Deployment", "spec.replicas", 0).requires(t, verdict.Pending, "NotObserved", "generation")
	captured(t, "deployment-ready").set("Deployment", "status.replicas", "many").requires(t, verdict.Pending, "Malformed", "")
}

func TestNoProbeDelay(t *testing.T) {
	f := captured(t, "deployment-unprobed")
	_, pod := decode(f.docs[2])
	f.now = pod.Pod.Status.Containers[0].State.Running.StartedAt.Time().Add(2 * time.Second)
	if v := f.requires(t, verdict.Pending, "Starting", "no readiness probe"); v.Recheck != 4*time.Second {
		t.Errorf("recheck in %s: startedAt may be almost a second early", v.Recheck)
	}
	f.rules.Once = true
	f.requires(t, verdict.Met, "", "")
	f.rules.Once = false
	f.after(4*time.Second).requires(t, verdict.Met, "", "")

	f.access = lookup.Loading
	f.requires(t, verdict.Pending, "Loading", "")
	f.access = lookup.Denied
	f.requires(t, verdict.Met, "", "")
	f.access, f.docs = lookup.Known, f.docs[:2] // a pod cache that lags
	f.requires(t, verdict.Pending, "RollingOut", "0 of 1 pods")
}

func TestSelectionLeavesOutPods(t *testing.T) {
	owned := []object.Owner{{Kind: "ReplicaSet", Name: "web", UID: "1", Controller: true}}
	for _, c := range []struct {
		phase, condition string
		owners           []object.Owner
		want             verdict.State
	}{
		{"Failed", "ready", owned, verdict.LeftOut},
		{"Failed", "ready", nil, verdict.Failed},
		{"Failed", "jsonpath=.status.phase=Failed", owned, verdict.Met},
		{"Succeeded", "ready", nil, verdict.Met},
		{"Succeeded", "condition=Ready", nil, verdict.LeftOut},
	} {
		f := captured(t, "pod-ready").want(t, c.condition).set("Pod", "status.phase", c.phase).set("Pod", "metadata.ownerReferences", c.owners)
		if f.origin = Selected; f.judge().State != c.want {
			t.Errorf("%+v: got %+v", c, f.judge())
		}
	}
}

func TestJobOutlivesItsDeletion(t *testing.T) {
	const deleted = "2100-01-01T00:00:00Z"
	f := captured(t, "job-complete")
	f.judge()
	f.set("Job", "metadata.deletionTimestamp", deleted).requires(t, verdict.Met, "", "complete")
	f.absent = true
	f.requires(t, verdict.Met, "", "complete")

	// One that is already being deleted by hand is the previous deploy's.
	for _, name := range []string{"job-complete", "job-failed"} {
		f = captured(t, name).set("Job", "metadata.deletionTimestamp", deleted)
		f.requires(t, verdict.Pending, f.judge().Reason.String(), "being deleted")
		f.absent = true
		f.requires(t, verdict.Pending, "NotFound", "deleted")
	}
	captured(t, "job-complete").set("Job", "metadata.deletionTimestamp", deleted).set("Job", "spec.ttlSecondsAfterFinished", 0).requires(t, verdict.Met, "", "")
}

func TestDepartingPodsOfADeletedOwner(t *testing.T) {
	departing := func() *fixture {
		f := captured(t, "deployment-ready").want(t, "delete")
		f.rules.WaitForOldPods, f.absent = true, true
		return f
	}
	f := departing()
	f.docs = append(f.docs[:1], f.docs[2:]...) // the ReplicaSet has gone too
	f.requires(t, verdict.Pending, "PodsRemain", "and 1 more")
	departing().set("ReplicaSet", "metadata.ownerReferences", nil).requires(t, verdict.Met, "", "gone") // --cascade=orphan

	f = departing()
	f.judge()
	f.absent = false // a successor, whose pods stay
	f.requires(t, verdict.Met, "", "another has taken its name")
}
