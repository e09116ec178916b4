package check

import (
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/verdict"
)

type fields = map[string]any

// container sets the state of the fixture's pods' first container.
func (f *fixture) container(restarts int, state string, detail fields) *fixture {
	const path = "status.containerStatuses."
	return f.set("Pod", path+"restartCount", restarts).set("Pod", path+"state", fields{state: detail}).set("Pod", path+"ready", false).
		set("Pod", path+"lastState", fields{"terminated": fields{"exitCode": 1}})
}

func (f *fixture) exits(restarts int) *fixture {
	return f.container(restarts, "terminated", fields{"exitCode": 1})
}

func (f *fixture) waits(reason, message string) *fixture {
	return f.container(0, "waiting", fields{"reason": reason, "message": message})
}

func TestCrashDuringTheWait(t *testing.T) {
	f := captured(t, "deployment-crashing")
	f.exits(2).requires(t, verdict.Pending, "CrashLoopBackOff", "")
	f.after(time.Hour).requires(t, verdict.Pending, "CrashLoopBackOff", "")
	f.container(3, "running", fields{}).requires(t, verdict.Pending, "RollingOut", "restarted 3 times")
	f.exits(3).requires(t, verdict.Failed, "CrashLoopBackOff", "restarted 3 times")
	f.container(3, "terminated", fields{"exitCode": 137, "reason": "OOMKilled"}).requires(t, verdict.Failed, "OOMKilled", "out of memory")
	f.container(4, "running", fields{}).requires(t, verdict.Failed, "CrashLoopBackOff", "") // the crash itself was not seen
	f.rules.MaxRestarts = -1
	f.exits(99).requires(t, verdict.Pending, "CrashLoopBackOff", "")
}

func TestCrashLoopThatWasAlreadyThere(t *testing.T) {
	f := captured(t, "deployment-crashing").exits(7)
	if v := f.requires(t, verdict.Pending, "CrashLoopBackOff", ""); v.Recheck != 45*time.Second {
		t.Errorf("recheck in %s", v.Recheck)
	}
	f.after(44*time.Second).requires(t, verdict.Pending, "CrashLoopBackOff", "")
	f.after(time.Second).requires(t, verdict.Failed, "CrashLoopBackOff", "restarted 7 times")

	f = captured(t, "deployment-crashing").exits(7)
	f.judge()
	f.container(8, "running", fields{}).after(time.Minute).requires(t, verdict.Pending, "RollingOut", "") // it may be getting well
	f.exits(8).requires(t, verdict.Failed, "CrashLoopBackOff", "restarted 8 times")

	f = captured(t, "deployment-crashing")
	f.rules.Once = true
	f.requires(t, verdict.Failed, "CrashLoopBackOff", "checked only once")
	f.rules.FailFast = false
	f.requires(t, verdict.Pending, "CrashLoopBackOff", "")
}

func TestRestartsOfAReadyContainerCountFromTheStart(t *testing.T) {
	f := captured(t, "pod-ready").set("Pod", "status.containerStatuses.restartCount", 10)
	f.requires(t, verdict.Met, "", "")
	f.set("Pod", "status.conditions", nil).exits(12).after(time.Hour).requires(t, verdict.Pending, "CrashLoopBackOff", "")
	f.exits(13).requires(t, verdict.Failed, "CrashLoopBackOff", "")
}

func TestOlderPodThatComesIntoViewLate(t *testing.T) {
	f := captured(t, "statefulset-rolling").set("StatefulSet", "metadata.generation", 3).container(9, "running", fields{})
	f.requires(t, verdict.Pending, "StaleStatus", "")
	f.set("StatefulSet", "status.observedGeneration", 3).requires(t, verdict.Pending, "RollingOut", "restarted 9 times")
}

func TestPodThatIsBeingReplacedIsNotBlamed(t *testing.T) {
	f := captured(t, "pod-ready").set("Pod", "status.phase", "Failed").exits(0)
	f.requires(t, verdict.Failed, "PodFailed", "")
	f.set("Pod", "metadata.deletionTimestamp", "2100-01-01T00:00:00Z").requires(t, verdict.Pending, "Terminating", "")
	f.origin = Selected
	f.requires(t, verdict.LeftOut, "", "terminating")
	f.rules.WaitForOldPods = true
	f.requires(t, verdict.Pending, "Terminating", "")
}

func TestFailOnSeesPodsThatAreLeftOut(t *testing.T) {
	f := captured(t, "pod-ready").set("Pod", "status.phase", "Failed").set("Pod", "metadata.ownerReferences", []any{fields{"uid": "1", "controller": true}})
	f.origin, f.rules.FailOn = Selected, captured(t, "pod-ready").want(t, "jsonpath=.status.phase=Failed").rules.For
	f.requires(t, verdict.Failed, "FailOn", "")
}

func TestGraceSpansChangesOfReason(t *testing.T) {
	f := captured(t, "deployment-missing-image")
	f.waits("ErrImagePull", "no such tag").judge()
	f.waits("ImagePullBackOff", "Back-off pulling image").after(20*time.Second).requires(t, verdict.Pending, "ImagePullBackOff", "no such tag")
	f.waits("ContainerCreating", "").after(30*time.Second).requires(t, verdict.Pending, "RollingOut", "")
	f.waits("CreateContainerConfigError", "no secret").requires(t, verdict.Failed, "CreateContainerConfigError", "no secret")
}

func TestProgressDeadline(t *testing.T) {
	exceeded := func(at string) *fixture {
		return captured(t, "deployment-rolling").set("Deployment", "status.conditions",
			[]any{fields{"type": "Progressing", "status": "False", "reason": "ProgressDeadlineExceeded", "lastUpdateTime": at}})
	}
	exceeded("2100-01-01T00:00:09Z").requires(t, verdict.Failed, "ProgressDeadlineExceeded", "no progress within its deadline")
	f := exceeded("2099-12-31T00:00:00Z")
	f.requires(t, verdict.Pending, "ProgressDeadlineExceeded", "")
	f.after(45*time.Second).requires(t, verdict.Failed, "ProgressDeadlineExceeded", "no progress within its deadline")
	f.set("Deployment", "metadata.generation", 9).requires(t, verdict.Pending, "StaleStatus", "")
}

func TestOnlyTheCurrentRevisionCrashes(t *testing.T) {
	for _, name := range []string{"deployment-fixing-a-crash", "deployment-paused-over-a-crash"} {
		f := captured(t, name)
		if f.rules.Once, f.rules.MaxRestarts = true, 1; f.judge().State != verdict.Pending {
			t.Errorf("%s: %+v", name, f.judge())
		}
	}
	f := captured(t, "statefulset-ready").exits(9).set("StatefulSet", "metadata.generation", 2)
	f.rules.Once = true
	f.requires(t, verdict.Pending, "StaleStatus", "")
}
