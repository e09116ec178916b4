package check_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/test/judge"
)

var digest = "@sha256:" + strings.Repeat("a", 64)

func cronJob(image string) string {
	return `{apiVersion: batch/v1, kind: CronJob, metadata: {name: a}, spec: {jobTemplate: {spec: {` + template(image) + `}}}}`
}

func TestDigestOfAJobNeedsAPod(t *testing.T) {
	w := waitFor(t, doc("Job/a", "", "spec: {"+template("web:1")+`}, status: {conditions: [{type: Complete, status: "True"}]}`))
	w.ExpectImage("web:1"+digest).Requires(verdict.Pending, "AwaitingChange", "no started pod")
	w.Create(pod("a", "Job/a", `{phase: Succeeded, containerStatuses: [{name: web, imageID: "web`+digest+`", state: {terminated: {}}}]}`))
	w.RequiresGaps()
}

func TestDigestOfACronJob(t *testing.T) {
	waitFor(t, cronJob("web"+digest)).ExpectImage("web" + digest).RequiresGaps()
	waitFor(t, cronJob("web:1")).ExpectImage("web:1" + digest).RequiresGaps("MovingReference")
	waitFor(t, cronJob("web:1")).ExpectImage("web:2"+digest).Requires(verdict.Pending, "AwaitingChange", "")
}

func TestLatestThatWasAlreadyRunningIsAGap(t *testing.T) {
	latest := strings.Replace(pod("a", "", readyPod), "web:1", "web", 1)
	waitFor(t, latest).ExpectImage("web:latest").RequiresGaps("MovingReference")

	w := waitFor(t, strings.Replace(pod("a", "", creatingPod), "web:1", "web", 1)).ExpectImage("web:latest")
	w.Judge()
	w.Create(latest)
	w.RequiresGaps()
}

func TestLatestIsAGapWhileAPodFromBeforeTheWaitServes(t *testing.T) {
	for _, replaced := range []bool{false, true} {
		w := deployment(t).ExpectImage("web:latest")
		w.Patch("Deployment/web", "spec: {replicas: 2, "+template("web")+"}")
		w.Patch("ReplicaSet/web-1", "spec: {"+template("web")+"}")
		w.Requires(verdict.Pending, "RollingOut", "")
		w.Create(pod("web-1-b", "ReplicaSet/web-1", readyPod))
		w.Patch("Deployment/web", "status: {replicas: 2, updatedReplicas: 2, availableReplicas: 2}")
		if !replaced {
			w.RequiresGaps("MovingReference")
			continue
		}
		w.Delete("Pod/web-1-a")
		w.Create(pod("web-1-c", "ReplicaSet/web-1", readyPod))
		w.RequiresGaps()
	}
}

func TestFinishedPodDoesNotRunANewImage(t *testing.T) {
	// The container runs from 00:10 to 00:20. A write long before its end has not stopped it, so it changed no image.
	for written, want := range map[string]verdict.State{
		"00:21:00": verdict.Pending, "00:19:58": verdict.Pending, "00:15:00": verdict.Met, "00:05:00": verdict.Met,
	} {
		w := waitFor(t, pod("a", "", `{phase: Succeeded, containerStatuses: [{name: web, image: "alias:1",
			state: {terminated: {startedAt: "2030-01-01T00:10:00Z", finishedAt: "2030-01-01T00:20:00Z"}}}]}`))
		w.Patch("Pod/a", `metadata: {generation: 2,
			managedFields: [{time: "2030-01-01T`+written+`Z", fieldsV1: {"f:spec": {"f:containers": {"f:image": {}}}}}]}`)
		if out := w.ExpectImage("web:1").Judge(); out.State != want || strings.Contains(out.Message, "too late") != (want == verdict.Pending) {
			t.Errorf("written at %s: got %+v", written, out.Verdict)
		}
	}
}

func TestEarlierRunIsLeftOutOfASelection(t *testing.T) {
	w := waitFor(t, doc("Job/a", "", "spec: {"+template("web:1")+`}, status: {conditions: [{type: Failed, status: "True"}]}`))
	w.Input.Origin = check.Selected
	w.ExpectImage("web:2").Requires(verdict.LeftOut, "", "an earlier run")
}

func TestChildWhosePodsAreAllLeftOnAnEarlierTemplate(t *testing.T) {
	w := waitFor(t, doc("StatefulSet/web", "", `spec: {updateStrategy: {type: OnDelete}},
		status: {observedGeneration: 1, replicas: 1, availableReplicas: 1, updateRevision: web-2}`), pod("web-0", "StatefulSet/web", readyPod))
	w.RequiresGaps("Paused")
	w.For("create").AsChild().RequiresGaps("Paused")
}

func TestPausedChildThatCrashesIsNotSkipped(t *testing.T) {
	w := deployment(t).AsChild()
	w.Patch("Deployment/web", "{spec: {paused: true}, status: {availableReplicas: 0}}")
	w.Create(pod("web-1-a", "ReplicaSet/web-1", creatingPod))
	if w.RequiresGaps("Paused"); len(w.Judge().Images) > 0 {
		t.Error("its image is named as live")
	}
	w.Create(pod("web-1-a", "ReplicaSet/web-1", crashingPod))
	w.Judge()
	w.After(time.Minute).Requires(verdict.Failed, "CrashLoopBackOff", "")
}

// scaleToZeroWhileCrashing lets a wait see Deployment/web crash, and then takes its pods away.
func scaleToZeroWhileCrashing(w *judge.Wait) *judge.Wait {
	w.Patch("Deployment/web", "status: {availableReplicas: 0}")
	w.Create(pod("web-1-a", "ReplicaSet/web-1", crashingPod))
	w.Judge()
	w.Delete("Pod/web-1-a")
	w.Patch("Deployment/web", "{spec: {replicas: 0}, status: {replicas: 0, updatedReplicas: 0}}")
	return w
}

func TestScalingToZeroMendsNoCrash(t *testing.T) {
	syncing := deployment(t).AsChild()
	syncing.Input.Link.Delivery = underway(syncing.Now)
	for _, w := range []*judge.Wait{deployment(t), deployment(t).AsChild(), syncing, deployment(t).For("create").ExpectImage("web:1")} {
		scaleToZeroWhileCrashing(w).Requires(verdict.Pending, "CrashLoopBackOff", `scaled to 0 while its pods were failing: container "web"`)
	}
	w := scaleToZeroWhileCrashing(deployment(t))
	w.Patch("Deployment/web", "spec: {"+template("web:2")+"}")
	w.Requires(verdict.Met, "", "wants no pods")

	w = scaleToZeroWhileCrashing(deployment(t))
	w.Create(pod("web-1-b", "ReplicaSet/web-1", readyPod))
	w.Patch("Deployment/web", "{spec: {replicas: 1}, status: {replicas: 1, updatedReplicas: 1, availableReplicas: 1}}")
	w.Requires(verdict.Met, "", "")
	w.Delete("Pod/web-1-b")
	w.Patch("Deployment/web", "{spec: {replicas: 0}, status: {replicas: 0, updatedReplicas: 0, availableReplicas: 0}}")
	w.Requires(verdict.Met, "", "wants no pods")
}

func TestScalingToZeroAfterOneOfTwoPodsHasRecovered(t *testing.T) {
	w := deployment(t)
	w.Patch("Deployment/web", "{spec: {replicas: 2}, status: {availableReplicas: 0}}")
	w.Create(pod("web-1-a", "ReplicaSet/web-1", crashingPod), pod("web-1-b", "ReplicaSet/web-1", crashingPod))
	w.Judge()
	w.Create(pod("web-1-a", "ReplicaSet/web-1", readyPod),
		pod("web-1-b", "ReplicaSet/web-1", "{phase: Running, containerStatuses: [{name: web, restartCount: 6, state: {running: {}}}]}"))
	w.Judge()
	w.Delete("Pod/web-1-a")
	w.Delete("Pod/web-1-b")
	w.Patch("Deployment/web", "{spec: {replicas: 0}, status: {replicas: 0, updatedReplicas: 0}}")
	w.Requires(verdict.Pending, "CrashLoopBackOff", "scaled to 0")
}

// Argo CD can list a workload as OutOfSync for a moment after its new pod has been made.
func TestPodThatIsMadeWhileItsWorkloadCountsAsOutdatedIsTheChanges(t *testing.T) {
	w := deployment(t).AsChild()
	w.Input.Link.Delivery = change.Delivery{Phase: change.Outstanding, Began: w.Now}
	w.After(2 * time.Second).Judge()
	finishDelivery(w)
	w.Patch("Deployment/web", "status: {availableReplicas: 0}")
	w.Patch("Pod/web-1-a", "status: "+crashingPod)
	w.Patch("Pod/web-1-a", "status: {conditions: null}")
	w.Judge()
	w.Delete("Pod/web-1-a")
	w.Patch("Deployment/web", "{spec: {replicas: 0}, status: {replicas: 0, updatedReplicas: 0}}")
	w.Requires(verdict.Pending, "CrashLoopBackOff", "scaled to 0")
}

const evictedPod = "{phase: Failed, reason: Evicted}"

func TestScalingToZeroAfterATroubleThatIsOver(t *testing.T) {
	for name, statuses := range map[string][]string{"evicted": {evictedPod}, "recovered": {crashingPod, readyPod}} {
		t.Run(name, func(t *testing.T) {
			w := deployment(t)
			w.Patch("Deployment/web", "spec: {replicas: 3}")
			for _, status := range statuses {
				w.Create(pod("web-1-a", "ReplicaSet/web-1", status))
				w.Judge()
			}
			w.Delete("Pod/web-1-a")
			w.Patch("Deployment/web", "{spec: {replicas: 0}, status: {replicas: 0, updatedReplicas: 0, availableReplicas: 0}}")
			w.Requires(verdict.Met, "", "wants no pods")
		})
	}
}

func TestPausedChildIsSkippedBesideAPodThatHasFinished(t *testing.T) {
	w := deployment(t).AsChild()
	w.Patch("Deployment/web", "{spec: {paused: true}, status: {availableReplicas: 0}}")
	w.Create(pod("web-1-a", "ReplicaSet/web-1", evictedPod))
	w.RequiresGaps("Paused")

	waitFor(t, doc("Job/a", "", `spec: {suspend: true}, status: {failed: 1, conditions: [{type: Suspended, status: "True"}]}`),
		pod("a-1", "Job/a", "{phase: Failed, containerStatuses: [{name: web, state: {terminated: {exitCode: 1}}}]}"),
	).AsChild().RequiresGaps("Suspended")
}

func TestChangeMayScaleDownWhatCrashedBeforeIt(t *testing.T) {
	arrived, applying := deployment(t).AsChild(), deployment(t).AsChild()
	arrived.Input.Link.Delivery, applying.Input.Link.Delivery = underway(arrived.Now.Add(time.Second)), underway(applying.Now.Add(time.Second))
	arrived.Input.Link.Delivery.Phase, arrived.Input.Link.Delivery.Done = change.Delivered, arrived.Now.Add(time.Second)
	for _, w := range []*judge.Wait{arrived, applying, deployment(t).AsChild().ExpectImage("api:2"), deployment(t).For("jsonpath=.spec.replicas=0")} {
		scaleToZeroWhileCrashing(w).Requires(verdict.Met, "", "")
	}
}

func TestListedJobThatIsGoneIsAGap(t *testing.T) {
	waitFor(t).Target(kinds.Job, "a").AsChild().RequiresGaps("JobVanished")
}

// crashedPod is a pod from ten minutes before the wait, whose last run began at a time.
func crashedPod(restarts int, began string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: a, creationTimestamp: "2029-12-31T23:50:00Z"},
		spec: {containers: [{name: web}]}, status: {phase: Running, containerStatuses: [{name: web, restartCount: %d,
		state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, startedAt: %q}}}]}}`, restarts, began)
}

func TestCrashLoopFromBeforeTheRevisionIsBlamedOnlyIfItGoesOn(t *testing.T) {
	const before = "2029-12-31T23:59:50Z"
	w := waitFor(t, crashedPod(5, "2029-12-31T23:58:00Z"))
	w.Input.Link.Delivery = change.Delivery{Began: w.Now, Done: w.Now}
	w.Judge()
	w.After(10 * time.Second).Create(crashedPod(6, before)) // this run was under way
	w.After(4*time.Minute).Requires(verdict.Pending, "CrashLoopBackOff", "")
	w.Create(crashedPod(7, w.Timestamp()))
	w.Requires(verdict.Failed, "CrashLoopBackOff", "")
}

func TestRunDuringAHookIsNotBlamed(t *testing.T) {
	w := waitFor(t, crashedPod(2, "2029-12-31T23:59:50Z"))
	w.Judge()
	w.Input.Link.Delivery = underway(w.Now.Add(time.Second))
	w.Judge()
	w.After(20 * time.Second).Create(crashedPod(3, w.Timestamp()))
	w.Judge()
	finishDelivery(w.After(20 * time.Second))
	w.Requires(verdict.Pending, "CrashLoopBackOff", "")
	w.After(20 * time.Second).Create(crashedPod(4, w.Timestamp()))
	w.Requires(verdict.Failed, "CrashLoopBackOff", "")
}

func TestChangeIsBlamedForEveryRunOfItsOwnPod(t *testing.T) {
	w := waitFor(t, pod("a", "", creatingPod))
	w.Input.MaxRestarts, w.Input.Link.Delivery = 0, underway(w.Now)
	w.Judge()
	finishDelivery(w.After(10 * time.Second))
	w.Judge()
	w.Patch("Pod/a", `status: {phase: Running, containerStatuses: [{name: web,
		state: {terminated: {exitCode: 137, reason: OOMKilled, startedAt: "2030-01-01T00:00:02Z"}}}]}`)
	w.Requires(verdict.Failed, "OOMKilled", "")
}

func TestGraceStartsOverOnceTheChangeIsApplied(t *testing.T) {
	w := waitFor(t, pod("a", "", "{phase: Pending, containerStatuses: [{name: web, state: {waiting: {reason: CreateContainerConfigError}}}]}"))
	w.Input.Link.Delivery = underway(w.Now.Add(time.Second))
	w.Judge()
	finishDelivery(w.After(time.Minute))
	w.Requires(verdict.Pending, "CreateContainerConfigError", "")
	w.After(judge.ErrorGrace).Requires(verdict.Failed, "CreateContainerConfigError", "")
}

func TestFailedPodHasServedOnlyIfItRan(t *testing.T) {
	waitFor(t, pod("a", "", "{phase: Failed, reason: OutOfcpu}")).For("create").ExpectImage("web:1").Requires(verdict.Failed, "OutOfcpu", "")
	ran := `{phase: Failed, containerStatuses: [{name: web, state: {terminated: {exitCode: 1, startedAt: "2030-01-01T00:00:00Z"}}}]}`
	waitFor(t, pod("a", "", ran)).For("jsonpath=.status.phase=Failed").ExpectImage("web:1").Requires(verdict.Met, "", "")
}
