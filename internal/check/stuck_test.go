package check_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/test/judge"
)

const (
	pendingClaim = `{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data},
		spec: {storageClassName: fast}, status: {phase: Pending}}`
	storageClass = `{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fast, namespace: null}}`
	rejectedPod  = `{phase: Failed, reason: OutOfcpu, message: "Pod was rejected: Node didn't have enough resource: cpu"}`
	crashingPod  = `{phase: Running, containerStatuses: [{name: web, restartCount: 5,
		state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1}}}]}`
)

func warning(about, reason, message string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Event, metadata: {name: e}, type: Warning, involvedObject: {uid: %s},
		reason: %s, message: %q, lastTimestamp: "2030-01-01T00:00:00Z"}`, about, reason, message)
}

// workload writes one that wants a pod and has none available.
func workload(kind string) string {
	return doc(kind+"/web", "", "spec: {"+template("web:1")+"}, status: {observedGeneration: 1, desiredNumberScheduled: 1}")
}

func cannotCreate(kind string) []string {
	return []string{workload(kind), warning(kind+"/web", "FailedCreate", `pods "web-x7k" is forbidden: exceeded quota`)}
}

func cannotMount(what string) []string {
	return []string{
		workload("StatefulSet"), pod("web-0", "StatefulSet/web", creatingPod),
		warning("Pod/web-0", "FailedMount", `MountVolume.SetUp failed for volume "v" : `+what+` "settings" not found`),
	}
}

func rejected() []string {
	return []string{workload("ReplicaSet"), pod("a", "ReplicaSet/web", rejectedPod), pod("b", "ReplicaSet/web", rejectedPod)}
}

// updateBehind writes a StatefulSet with a new revision, and its pod of the previous one.
func updateBehind(status string) []string {
	return []string{
		doc("StatefulSet/web", "", "spec: {"+template("web:2")+`},
			status: {observedGeneration: 1, replicas: 1, updateRevision: web-2}`),
		pod("web-0", "StatefulSet/web", status),
	}
}

// explained is a wait that has lasted long enough to read events.
func explained(t *testing.T, docs []string) *judge.Wait {
	w := waitFor(t, docs...)
	w.Input.Explain = true
	return w
}

func TestStuckStates(t *testing.T) {
	for name, test := range map[string]struct {
		docs         []string
		reason, text string
	}{
		"StatefulSet cannot create": {cannotCreate("StatefulSet"), "FailedCreate", "it cannot create pods: exceeded quota"},
		"DaemonSet cannot create":   {cannotCreate("DaemonSet"), "FailedCreate", "it cannot create pods: exceeded quota"},
		"Job cannot create":         {cannotCreate("Job"), "FailedCreate", "it cannot create pods: exceeded quota"},
		"no Secret":                 {cannotMount("secret"), "FailedMount", `needs the Secret "settings"`},
		"no ConfigMap":              {cannotMount("configmap"), "FailedMount", `needs the ConfigMap "settings"`},
		"no claim": {
			[]string{pod("web", "", unschedulablePod(`0/1 nodes are available: persistentvolumeclaim "data" not found.`))},
			"FailedMount", `needs the PersistentVolumeClaim "data"`,
		},
		"no class for a claim": {[]string{pendingClaim}, "StorageClassNotFound", `StorageClass "fast" does not exist`},
		"no class for a pod's claim": {
			[]string{pod("web", "", unschedulablePod("pod has unbound immediate PersistentVolumeClaims")), pendingClaim},
			"StorageClassNotFound", `the claim "data" is Pending`,
		},
		"rejected pods":  {rejected(), "OutOfcpu", "the kubelet keeps rejecting its pods: Node didn't have"},
		"broken old pod": {updateBehind(crashingPod), "StuckOnOldPod", "pod/web-0 of an earlier version is not Ready"},
	} {
		t.Run(name+" only warns", func(t *testing.T) {
			w := explained(t, test.docs)
			first := w.Requires(verdict.Pending, test.reason, test.text)
			requireRecheck(t, first, 3*time.Second)
			if early, late := judge.Warnings(first), judge.Warnings(w.After(3*time.Second).Judge()); early != "" ||
				!strings.Contains(late, "stuck with "+test.reason) {
				t.Errorf("it warns of %q at once, and of %q later", early, late)
			}
			w.After(time.Hour).Requires(verdict.Pending, test.reason, test.text)
		})
		t.Run(name+" under fail-on stuck", func(t *testing.T) {
			w := explained(t, test.docs).FailOn("stuck")
			w.Requires(verdict.Pending, test.reason, test.text)
			requireRecheck(t, w.After(judge.ErrorGrace-time.Second).Requires(verdict.Pending, test.reason, ""), time.Second)
			w.After(time.Second).Requires(verdict.Failed, test.reason, test.text)
		})
	}
}

func TestStuckStatesClear(t *testing.T) {
	create := func(docs ...string) func(*judge.Wait) { return func(w *judge.Wait) { w.Create(docs...) } }
	patch := func(name, text string) func(*judge.Wait) { return func(w *judge.Wait) { w.Patch(name, text) } }
	blameLater := func(w *judge.Wait) { w.Input.Link.Delivery = underway(w.Now) }
	// Each case is stuck at first, and then changes just before error-grace is over.
	for name, test := range map[string]struct {
		docs   []string
		change func(*judge.Wait)
	}{
		"a pod was created after the event": {
			cannotCreate("StatefulSet"), create(pod("web-0", "StatefulSet/web", creatingPod)),
		},
		"the event is of an older revision": {cannotCreate("DaemonSet"), blameLater},
		"no pods are wanted": {
			cannotCreate("StatefulSet"), patch("StatefulSet/web", "spec: {replicas: 0}"),
		},
		"the Job is suspended":            {cannotCreate("Job"), patch("Job/web", "spec: {suspend: true}")},
		"the Secret has come":             {cannotMount("secret"), create(doc("Secret/settings", "", ""))},
		"the volume was mounted":          {cannotMount("secret"), patch("Pod/web-0", "status: "+readyPod)},
		"the pod is of an older revision": {cannotMount("secret"), blameLater},
		"the class has come":              {[]string{pendingClaim}, create(storageClass)},
		"the claim names its volume": {
			[]string{pendingClaim}, patch("PersistentVolumeClaim/data", "spec: {volumeName: pv}"),
		},
		"classes may not be read": {
			[]string{pendingClaim}, func(w *judge.Wait) { w.Access["StorageClass"] = lookup.Denied },
		},
		"a later pod was admitted":     {rejected(), create(pod("c", "ReplicaSet/web", creatingPod))},
		"the old pod is being deleted": {updateBehind(crashingPod), patch("Pod/web-0", terminating)},
		"the old pod is only starting": {
			updateBehind(crashingPod), patch("Pod/web-0", "status: "+creatingPod),
		},
		"pods are replaced in parallel": {
			updateBehind(crashingPod), patch("StatefulSet/web", "spec: {podManagementPolicy: Parallel}"),
		},
		"the strategy is OnDelete": {
			updateBehind(crashingPod), patch("StatefulSet/web", "spec: {updateStrategy: {type: OnDelete}}"),
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := explained(t, test.docs).FailOn("stuck")
			w.Judge()
			if out := w.After(judge.ErrorGrace - time.Second).Judge(); judge.Warnings(out) == "" {
				t.Fatalf("it is not stuck at first: %+v", out.Verdict)
			}
			test.change(w)
			if out := w.After(time.Minute).Judge(); out.State == verdict.Failed || judge.Warnings(out) != "" {
				t.Errorf("it is still stuck: %+v", out.Verdict)
			}
		})
	}
}

func TestGraceOfFailOnStuck(t *testing.T) {
	w := explained(t, cannotMount("secret")).FailOn("stuck")
	w.Input.FailOnGrace = 2 * judge.ErrorGrace // the longer of the two counts
	w.Judge()
	w.After(judge.ErrorGrace).Requires(verdict.Pending, "FailedMount", "")

	w.Create(doc("Secret/settings", "", "")) // a state that clears starts over
	w.Judge()
	w.Delete("Secret/settings")
	w.Judge()
	w.After(judge.ErrorGrace).Requires(verdict.Pending, "FailedMount", "")
	w.After(judge.ErrorGrace).Requires(verdict.Failed, "FailedMount", "create the Secret in namespace shop")

	w = explained(t, cannotMount("secret")).FailOn("stuck")
	w.Input.Once = true
	w.Requires(verdict.Failed, "FailedMount", "")
}

func TestMissingSecretWithoutAccessToSecrets(t *testing.T) {
	w := explained(t, cannotMount("secret"))
	w.Access["Secret"] = lookup.Denied
	w.Requires(verdict.Pending, "FailedMount", `"settings"`)
	w.Patch("Pod/web-0", `status: {conditions: [{type: PodReadyToStartContainers, status: "True"}]}`)
	if out := w.Judge(); out.Reason.String() == "FailedMount" {
		t.Errorf("its volumes are mounted, and it has %+v", out.Verdict)
	}
}

func TestRejectedPodsAreRememberedForTheirTemplate(t *testing.T) {
	w := explained(t, rejected()[:2])
	requireStuck := func(want bool) {
		t.Helper()
		if out := w.Judge(); strings.Contains(out.Message, "keeps rejecting") != want {
			t.Errorf("want stuck to be %t, got %+v", want, out.Verdict)
		}
	}
	requireStuck(false)
	requireStuck(false) // one pod that is seen twice was rejected once
	w.Delete("Pod/a")
	w.Create(pod("b", "ReplicaSet/web", rejectedPod))
	requireStuck(true)
	w.Delete("Pod/b")
	requireStuck(true)
	w.Patch("ReplicaSet/web", "spec: {"+template("web:2")+"}")
	requireStuck(false)
}

func TestOldPodThatNeverStartsHoldsAStatefulSet(t *testing.T) {
	w := explained(t, updateBehind(creatingPod))
	if out := w.After(5*time.Minute-time.Second).Requires(verdict.Pending, "RollingOut", ""); out.Recheck != time.Second {
		t.Errorf("recheck in %s", out.Recheck)
	}
	w.After(time.Second).Requires(verdict.Pending, "StuckOnOldPod", "kubectl -n shop delete pod web-0")
}

func TestEventThatTheVerdictQuotesIsNotRepeated(t *testing.T) {
	refusal := warning("StatefulSet/web", "FailedCreate", `the webhook has refused the pod, whose limits are higher than the team may ask for: {"cpu": "9"}`)
	out := explained(t, []string{workload("StatefulSet"), refusal}).Requires(verdict.Pending, "FailedCreate", "may ask for: {…}")
	if len(out.Notices) > 0 {
		t.Errorf("it also says %+v", out.Notices)
	}
}
