package check

import (
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/object"
)

func TestCapturedObjects(t *testing.T) {
	for _, c := range []struct {
		name         string
		state        State
		reason, text string
	}{
		{"deployment-ready", Met, "", "2/2 replicas of revision 1"},
		{"deployment-unprobed", Met, "", "1/1"},
		{"deployment-rolling", Pending, "RollingOut", "0/2 replicas of revision 2 are available; 1 updated, 2 old"},
		{"deployment-crashing", Pending, "CrashLoopBackOff", "exited with code 1, restarted 3 times"},
		{"deployment-fixing-a-crash", Pending, "RollingOut", "has not passed its probes"},
		{"deployment-paused-over-a-crash", Pending, "Paused", "rollout resume"},
		{"deployment-missing-image", Pending, "ImagePullBackOff", "busybox:missing"},
		{"deployment-unschedulable", Pending, "Unschedulable", "node affinity/selector"},
		{"statefulset-ready", Met, "", "2/2"},
		{"statefulset-rolling", Pending, "RollingOut", "1 updated, 1 old"},
		{"daemonset-ready", Met, "", "1/1"},
		{"daemonset-rolling", Pending, "RollingOut", "0/1"},
		{"job-complete", Met, "", "complete"},
		{"job-failed", Failed, "BackoffLimitExceeded", "exited with code 3"},
		{"pod-ready", Met, "", "Ready"},
	} {
		t.Run(c.name, func(t *testing.T) { captured(t, c.name).requires(t, c.state, c.reason, c.text) })
	}
}

func TestNothingStaleOrDepartingIsReady(t *testing.T) {
	for name, kind := range map[string]string{"deployment-ready": "Deployment", "statefulset-ready": "StatefulSet", "daemonset-ready": "DaemonSet", "pod-ready": "Pod"} {
		f := captured(t, name).set(kind, "metadata.generation", 2)
		f.requires(t, Pending, "StaleStatus", "generation 1")
		f.rules.IgnoreGeneration = true
		f.requires(t, Met, "", "")
		f.set(kind, "metadata.deletionTimestamp", "2100-01-01T00:00:00Z").requires(t, Pending, "Terminating", "being deleted")
	}
	captured(t, "deployment-ready").set("Deployment", "status", nil).set("Deployment", "spec.replicas", 0).requires(t, Pending, "NotObserved", "generation")
	captured(t, "deployment-ready").set("Deployment", "status.replicas", "many").requires(t, Pending, "Malformed", "")
}

func TestNoProbeDelay(t *testing.T) {
	f := captured(t, "deployment-unprobed")
	_, pod := decode(f.docs[2])
	f.now = pod.Pod.Status.Containers[0].State.Running.StartedAt.Time().Add(2 * time.Second)
	if v := f.requires(t, Pending, "Starting", "no readiness probe"); v.Recheck != 4*time.Second {
		t.Errorf("recheck in %s: startedAt may be almost a second early", v.Recheck)
	}
	f.rules.Once = true
	f.requires(t, Met, "", "")
	f.rules.Once = false
	f.after(4*time.Second).requires(t, Met, "", "")

	f.access = Loading
	f.requires(t, Pending, "Loading", "")
	f.access = Denied
	f.requires(t, Met, "", "")
	f.access, f.docs = Known, f.docs[:2] // a pod cache that lags
	f.requires(t, Pending, "RollingOut", "0/1 of its pods")
}

func TestSelectionLeavesOutPods(t *testing.T) {
	owned := []object.Owner{{Kind: "ReplicaSet", Name: "web", UID: "1", Controller: true}}
	for _, c := range []struct {
		phase, condition string
		owners           []object.Owner
		want             State
	}{
		{"Failed", "ready", owned, LeftOut},
		{"Failed", "ready", nil, Failed},
		{"Failed", "jsonpath=.status.phase=Failed", owned, Met},
		{"Succeeded", "ready", nil, Met},
		{"Succeeded", "condition=Ready", nil, LeftOut},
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
	f.set("Job", "metadata.deletionTimestamp", deleted).requires(t, Met, "", "complete")
	f.absent = true
	f.requires(t, Met, "", "complete")

	// One that is already being deleted by hand is the previous deploy's.
	for _, name := range []string{"job-complete", "job-failed"} {
		f = captured(t, name).set("Job", "metadata.deletionTimestamp", deleted)
		f.requires(t, Pending, f.judge().Reason, "being deleted")
		f.absent = true
		f.requires(t, Pending, NotFound, "deleted")
	}
	captured(t, "job-complete").set("Job", "metadata.deletionTimestamp", deleted).set("Job", "spec.ttlSecondsAfterFinished", 0).requires(t, Met, "", "")
}

func TestDepartingPodsOfADeletedOwner(t *testing.T) {
	departing := func() *fixture {
		f := captured(t, "deployment-ready").want(t, "delete")
		f.rules.WaitForOldPods, f.absent = true, true
		return f
	}
	f := departing()
	f.docs = append(f.docs[:1], f.docs[2:]...) // the ReplicaSet has gone too
	f.requires(t, Pending, "PodsRemain", "and 1 more")
	departing().set("ReplicaSet", "metadata.ownerReferences", nil).requires(t, Met, "", "gone") // --cascade=orphan

	f = departing()
	f.judge()
	f.absent = false // a successor, whose pods stay
	f.requires(t, Met, "", "another has taken its name")
}
