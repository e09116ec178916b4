package check_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/test/judge"
)

const (
	isReady  = `status: {conditions: [{type: Ready, status: "True"}]}`
	notReady = `status: {conditions: [{type: Ready, status: "False"}]}`
)

func TestChildrenOfAnOperatorsResource(t *testing.T) {
	patch := func(name, text string) func(*judge.Wait) { return func(w *judge.Wait) { w.Patch(name, text) } }
	workloads := func(role string, more ...string) []string {
		return append(more, "Deployment/web "+role, "StatefulSet/db "+role, "DaemonSet/agent "+role)
	}
	others := []string{"Pod/done explains", "Job/backup explains", "PersistentVolumeClaim/data explains"}
	for name, test := range map[string]struct {
		change  func(*judge.Wait)
		explain bool
		want    []string
	}{
		"not ready": {want: workloads("required", "Pod/task can-fail")},
		"ready":     {change: patch("Widget/w", isReady), want: workloads("required")},
		"explained": {explain: true, want: workloads("required", append(others, "Pod/task can-fail")...)},
		"failed, which is explained at once": {
			change: func(w *judge.Wait) { w.FailOn("condition=Ready=False") },
			want:   workloads("required", append(others, "Pod/task can-fail")...),
		},
		"a workload is terminating": {
			change: patch("Deployment/web", terminating),
			want:   []string{"StatefulSet/db required", "DaemonSet/agent required", "Pod/task can-fail"},
		},
		"pods may not be read": {change: func(w *judge.Wait) { w.Access["Pod"] = lookup.Denied }, want: workloads("required")},
		"another condition":    {change: func(w *judge.Wait) { w.For("condition=Ready") }},
		"another condition, explained": {
			change: func(w *judge.Wait) { w.For("condition=Ready") }, explain: true,
			want: workloads("explains", append(others, "Pod/task explains")...),
		},
		"for-any is met without ready": {change: func(w *judge.Wait) {
			w.Input.For, w.Input.ForAny = nil, []condition.Condition{condition.Ready{}, condition.Create{}}
		}},
		"delete":          {change: func(w *judge.Wait) { w.For("delete") }, explain: true},
		"follow: false":   {change: func(w *judge.Wait) { w.Input.Follow = false }, explain: true},
		"local":           {change: func(w *judge.Wait) { w.Input.Local = true }},
		"being deleted":   {change: patch("Widget/w", terminating)},
		"an older status": {change: patch("Widget/w", "{metadata: {generation: 2}, status: {observedGeneration: 1}}")},
		"made again":      {change: patch("Widget/w", "metadata: {uid: another}")},
	} {
		t.Run(name, func(t *testing.T) {
			w := waitFor(t, doc("Widget/w", "", notReady), doc("Deployment/other", "Widget/other", ""),
				pod("task", "Widget/w", creatingPod), pod("done", "Widget/w", "{phase: Failed}"),
				pod("db-0", "StatefulSet/db", creatingPod), pod("backup-a", "Job/backup", creatingPod))
			for _, id := range []string{
				"Deployment/web", "StatefulSet/db", "DaemonSet/agent", "Job/backup", "PersistentVolumeClaim/data",
			} {
				w.Create(doc(id, "Widget/w", ""))
			}
			if w.Input.Explain = test.explain; test.change != nil {
				test.change(w)
			}
			for name, child := range w.RequiresChildren(test.want...) {
				if child.Origin != check.Managed || !child.Optional {
					t.Errorf("%s is %+v", name, child)
				}
			}
		})
	}
}

func TestIntermediariesLeadToChildren(t *testing.T) {
	waitFor(t, doc("Widget/w", "", notReady),
		doc("PodSet/brokers", "Widget/w", ""), pod("broker-0", "PodSet/brokers", creatingPod),
		doc("PodSet/other", "Widget/other", ""), pod("other-0", "PodSet/other", creatingPod),
		doc("Shard/a", "Widget/w", ""), doc("Replica/a", "Shard/a", ""), doc("StatefulSet/a", "Replica/a", ""),
		doc("Widget/inner", "Widget/w", ""), doc("Deployment/inner", "Widget/inner", ""),
	).RequiresChildren("Pod/broker-0 can-fail", "StatefulSet/a required", "Deployment/inner required")
}

func TestCycleOfOwnersIsHarmless(t *testing.T) {
	waitFor(t, doc("Widget/w", "Shard/a", isReady), doc("Shard/a", "Widget/w", ""), doc("Deployment/web", "Shard/a", "")).
		RequiresChildren("Deployment/web required")
}

func TestFollowingStopsAtTheDepthLimit(t *testing.T) {
	w, owner := waitFor(t, doc("Widget/w", "", isReady)), "Widget/w"
	var levels []string
	for level := 1; level <= 6; level++ {
		shard, deployment := fmt.Sprint("Shard/s", level), fmt.Sprint("Deployment/level", level)
		w.Create(doc(shard, owner, ""), doc(deployment, owner, ""))
		owner, levels = shard, append(levels, deployment+" required")
	}
	for depth := range 6 {
		w.Input.Depth = depth
		w.RequiresChildren(levels[:5-depth]...)
	}
}

func TestChildrenInheritTheDelivery(t *testing.T) {
	w := waitFor(t, doc("Widget/w", "", isReady), doc("Deployment/web", "Widget/w", ""))
	w.Input.Link.Delivery = underway(w.Now)
	if child := w.RequiresChildren("Deployment/web required")["Deployment/web"]; child.Link.Delivery != underway(w.Now) {
		t.Errorf("got %+v", child)
	}
}

func TestKindThatRetriesItsPodsIsNotFollowed(t *testing.T) {
	w := waitFor(t, `{apiVersion: argoproj.io/v1alpha1, kind: Workflow, metadata: {name: w}, status: {phase: Running}}`,
		pod("step", "Workflow/w", creatingPod))
	w.RequiresChildren()
}

func TestKnativeServiceNamesItsLatestRevision(t *testing.T) {
	for revision, want := range map[string][]string{
		"web-2": {"Deployment/web-2 required"}, "web-3": nil, "": nil, "a,b=c": nil,
	} {
		w := waitFor(t, fmt.Sprintf(`{apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: web},
			status: {latestCreatedRevisionName: %q, latestReadyRevisionName: web-1}}`, revision))
		for _, name := range []string{"web-1", "web-2"} {
			w.Patch(w.Create(doc("Deployment/"+name, "", "")), "metadata: {labels: {serving.knative.dev/revision: "+name+"}}")
		}
		w.RequiresChildren(want...)
	}
}

func TestSubscriptionNamesItsOperator(t *testing.T) {
	const approval = `conditions: [{type: InstallPlanPending, status: "True", reason: RequiresApproval}]`
	v1, v2 := []string{"ClusterServiceVersion/db.v1 required"}, []string{"ClusterServiceVersion/db.v2 required"}
	for status, want := range map[string][]string{
		"installedCSV: db.v1":                                 v1,
		"installedCSV: db.v1, currentCSV: db.v2":              v2,
		"installedCSV: db.v1, currentCSV: db.v2, " + approval: v1,
		"currentCSV: db.v1, " + approval:                      nil,
		"state: UpgradePending":                               nil,
		"currentCSV: not/a/name":                              nil,
	} {
		t.Run(status, func(t *testing.T) {
			w := waitFor(t, `{apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, metadata: {name: db},
				status: {`+status+`}}`)
			for _, child := range w.RequiresChildren(want...) {
				if child.Optional {
					t.Errorf("the wait would pass without %s", child.Name)
				}
			}
			w.Input.Depth = check.MaxDepth
			w.RequiresChildren()
		})
	}
}

func TestRulesForChildren(t *testing.T) {
	w := waitFor(t).For("condition=Ready").
		FailOn("condition=Degraded", "delete", "superseded", "log=FATAL", "unschedulable", "stuck")
	aboutPods := w.Input.FailOn[3:]
	for role, want := range map[verdict.Role][]condition.Condition{
		verdict.Required: aboutPods, verdict.CanFail: aboutPods, verdict.Explains: nil,
	} {
		child := w.Input.ForChildren(role, false)
		if !slices.Equal(child.FailOn, want) || !slices.Equal(child.For, []condition.Condition{condition.Ready{}}) {
			t.Errorf("role %d waits for %v and fails on %v", role, child.For, child.FailOn)
		}
	}
}

func TestPausedChildIsNotWaitedFor(t *testing.T) {
	w := deployment(t)
	w.Patch("Deployment/web", "{spec: {paused: true}, status: {updatedReplicas: 0}}")
	w.Requires(verdict.Pending, "Paused", "")
	w.AsChild().Requires(verdict.Unchecked, "", "not waited for")
	w.ExpectImage("web:1").Requires(verdict.Pending, "Paused", "") // it has the change, and is not running it
}

func TestLogOfAHookThatHasAlreadyFailedIsKept(t *testing.T) {
	const failed = `{phase: Failed, containerStatuses: [{name: web, state: {terminated: {exitCode: 7}}}]}`
	w := waitFor(t, pod("migrate", "", failed)).AsChild()
	w.Input.IsHook, w.Input.HookFailure, w.Input.KeepLogs, w.Input.Explain = true, custom.Retried, true, true
	if out := w.Requires(verdict.Pending, "PodFailed", ""); len(out.Tails) != 1 {
		t.Errorf("it keeps %d logs, though a retry will delete the pod", len(out.Tails))
	}
}

func TestChildsGraceStartsOverOnlyWhenItsParentHasANewSpec(t *testing.T) {
	for generation, want := range map[int]verdict.State{1: verdict.Failed, 2: verdict.Pending} {
		parent := waitFor(t, doc("Widget/w", "", notReady), pod("task", "Widget/w", readyPod))
		parent.Patch("Widget/w", `{metadata: {generation: 1}, status: {observedGeneration: 1}}`)
		const cannotPull = `{phase: Pending, containerStatuses: [{name: web, state: {waiting: {reason: ImagePullBackOff}}}]}`
		w := waitFor(t, pod("task", "", cannotPull)).AsChild()
		w.Input.Inherited = parent.Judge().Children[0].Inherited
		w.Requires(verdict.Pending, "ImagePullBackOff", "")
		dropped, _ := w.Input.History.Drop(w.Input.Inherited, false)

		parent.Patch("Widget/w", fmt.Sprintf(`{metadata: {generation: %d}, status: {observedGeneration: %[1]d}}`, generation))
		w.Input.Inherited = parent.Judge().Children[0].Inherited
		*w.Input.History = dropped.Resume(w.Input.Inherited)
		w.After(judge.ErrorGrace).Requires(want, "ImagePullBackOff", "")
	}
}
