package rollouts

import (
	"fmt"
	"testing"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/test/judge"
)

// The objects in this file are hand-made, not recorded from Argo Rollouts.

const (
	healthyRollout = `{apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: web, generation: 1},
		spec: {replicas: 1, selector: {matchLabels: {app: web}}, workloadRef: {kind: Deployment, name: web}},
		status: {observedGeneration: "1", workloadObservedGeneration: "1", phase: Healthy, currentPodHash: old, stableRS: old,
			replicas: 1, updatedReplicas: 1, availableReplicas: 1}}`
	progressing = `status: {phase: Progressing, currentPodHash: new, replicas: 2}`

	readyPod    = `{phase: Running, conditions: [{type: Ready, status: "True"}]}`
	startingPod = `{phase: Pending}`
	brokenPod   = `{phase: Pending, containerStatuses: [{name: web, state: {waiting: {reason: InvalidImageName}}}]}`
)

func deployment(generation int, image string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, generation: %d},
		spec: {replicas: 0, template: {spec: {containers: [{name: web, image: %q}]}}}}`, generation, image)
}

func pod(app, hash, status string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: %s-%s, labels: {app: %[1]s, %[3]s: %[2]s}},
		spec: {containers: [{name: web}]}, status: %[4]s}`, app, hash, hashLabel, status)
}

func waitFor(t *testing.T, pods ...string) *judge.Wait {
	return judge.New(t, check.NewTable(Kinds()), append([]string{healthyRollout, deployment(1, "web:1")}, pods...)...)
}

func TestExpectedImageArrivesThroughAWorkloadRef(t *testing.T) {
	w := waitFor(t, pod("web", "old", readyPod)).ExpectImage("web:2")
	w.Requires(verdict.Pending, "AwaitingChange", "it has the image web:1, and web:2 is expected")

	w.Create(deployment(2, "web:2")) // the Rollout is still Healthy, on the previous template
	w.Requires(verdict.Pending, "StaleStatus", "the workload that it refers to")

	w.Patch("Rollout/web", progressing)
	w.Patch("Rollout/web", `status: {workloadObservedGeneration: "2"}`)
	w.Requires(verdict.Pending, "RollingOut", "")

	w.Create(pod("web", "new", readyPod))
	w.Patch("Rollout/web", `status: {phase: Healthy, stableRS: new, replicas: 1}`)
	if out := w.Requires(verdict.Met, "", ""); out.Progress.Stage != change.Applied || out.Arrived != "image web:2" {
		t.Errorf("got %+v, and %q has arrived", out.Progress, out.Arrived)
	}

	w.Create(deployment(3, "web:1"))
	w.Patch("Rollout/web", `status: {workloadObservedGeneration: "3"}`)
	w.Requires(verdict.Failed, "RolledBack", "web:2")
}

func TestFailuresOfThePreviousWorkloadEndNothing(t *testing.T) {
	w := waitFor(t, pod("web", "old", brokenPod)).ExpectImage("web:2")
	w.Patch("Rollout/web", `status: {phase: Degraded, abort: true}`)
	w.Requires(verdict.Pending, "AwaitingChange", "")
	w.Create(deployment(2, "web:2"))
	w.Requires(verdict.Pending, "StaleStatus", "")

	w.Patch("Rollout/web", `status: {workloadObservedGeneration: "2", currentPodHash: new}`)
	w.Requires(verdict.Failed, "RolloutAborted", "")
}

func TestIgnoreGenerationAcceptsAnUnobservedWorkload(t *testing.T) {
	w := waitFor(t).ExpectImage("web:2")
	w.Create(deployment(2, "web:2"))
	w.Input.AcceptStale = true
	w.Requires(verdict.Met, "", "")
}

func TestWorkloadIsNotReadWithoutFollowing(t *testing.T) {
	w := waitFor(t)
	w.Input.Follow = false
	w.Requires(verdict.Met, "", "")
	for _, q := range w.Queries {
		if q.Kind.Kind == "Deployment" {
			t.Errorf("it asks for %+v", q)
		}
	}
}

func TestWhichPodsAreJudged(t *testing.T) {
	for name, test := range map[string]struct {
		pod, patch string
		alone      bool
		state      verdict.State
		reason     string
	}{
		"of the new revision":    {pod: pod("web", "new", brokenPod), state: verdict.Failed, reason: "InvalidImageName"},
		"of the stable revision": {pod: pod("web", "old", brokenPod), reason: "RollingOut"},
		"of another Rollout":     {pod: pod("api", "new", brokenPod), reason: "RollingOut"},
		"under follow: false":    {pod: pod("web", "new", brokenPod), alone: true, reason: "RollingOut"},
		"of an earlier spec": {
			pod: pod("web", "new", brokenPod), patch: `metadata: {generation: 2}`, reason: "StaleStatus",
		},
		"by the hash, with no selector": {
			pod: pod("web", "new", brokenPod), patch: `spec: {selector: null}`,
			state: verdict.Failed, reason: "InvalidImageName",
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := waitFor(t, test.pod)
			w.Patch("Rollout/web", progressing)
			w.Patch("Rollout/web", test.patch)
			w.Input.Follow = !test.alone
			w.Requires(test.state, test.reason, "")
		})
	}
}

func TestHealthyRolloutWaitsForItsPods(t *testing.T) {
	w := waitFor(t, pod("web", "old", startingPod))
	w.Requires(verdict.Pending, "RollingOut", "0 of 1 pods are ready")
	w.Create(pod("web", "old", readyPod))
	w.Requires(verdict.Met, "", "")
	w.RequiresChildren()
}
