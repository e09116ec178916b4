package check_test

import (
	"fmt"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/test/judge"
)

func TestCertificateSigningRequest(t *testing.T) {
	w := waitFor(t, `{apiVersion: certificates.k8s.io/v1, kind: CertificateSigningRequest, metadata: {name: a}}`)
	enter := func(status string) *judge.Wait {
		w.Patch("CertificateSigningRequest/a", "status: "+status)
		return w
	}
	w.Requires(verdict.Pending, "NotReady", "has not been approved")
	enter(`{conditions: [{type: Denied, status: "True"}]}`).Requires(verdict.Failed, "Denied", "")
	enter(`{conditions: [{type: Approved, status: "True"}, {type: Failed, status: "True"}]}`).Requires(verdict.Failed, "Failed", "")
	enter(`{conditions: [{type: Approved, status: "True"}]}`).Requires(verdict.Pending, "NotReady", "has not issued")
	enter(`{certificate: Y2VydA==}`).Requires(verdict.Met, "", "")
}

func TestTokenSecret(t *testing.T) {
	w := waitFor(t, `{apiVersion: v1, kind: Secret, type: kubernetes.io/service-account-token,
		metadata: {name: a, annotations: {kubernetes.io/service-account.name: ci}}}`)
	w.Requires(verdict.Pending, "NotReady", "no token yet")
	w.Patch("Secret/a", "data: {token: dG9rZW4=}")
	w.Requires(verdict.Met, "", "")

	w = waitFor(t, doc("Secret/other", "", ""))
	if w.Requires(verdict.Met, "", ""); len(w.Queries) > 0 {
		t.Errorf("the data of an ordinary Secret is read: %+v", w.Queries)
	}
}

func TestAutoscalerWithoutATarget(t *testing.T) {
	w := waitFor(t, `{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: a},
		status: {conditions: [{type: AbleToScale, status: "False", reason: FailedGetScale, message: no such web}]}}`)
	w.Requires(verdict.Pending, "FailedGetScale", "no such web")
	w.After(time.Hour).Requires(verdict.Pending, "FailedGetScale", "")
	w.FailOn("stuck").Requires(verdict.Failed, "FailedGetScale", "")
	w.Patch("HorizontalPodAutoscaler/a", `status: {currentReplicas: 1, conditions: [{type: AbleToScale, status: "True"}, {type: ScalingActive, status: "False"}]}`)
	w.Requires(verdict.Met, "", "ScalingActive=False")

	waitFor(t, `{apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {name: a, annotations: {
		autoscaling.alpha.kubernetes.io/conditions: '[{"type":"AbleToScale","status":"False","reason":"FailedGetScale"}]'}}}`).
		Requires(verdict.Pending, "FailedGetScale", "")
}

func TestSidecarKeepsAFailedJobRunning(t *testing.T) {
	job := func(restartPolicy string, exitCode int) *judge.Wait {
		return waitFor(t, doc("Job/a", "", "status: {active: 1}"), doc("Pod/a", "Job/a", fmt.Sprintf(
			`spec: {restartPolicy: %s, containers: [{name: work}, {name: proxy}]}, status: {phase: Running, containerStatuses: [
				{name: work, state: {terminated: {exitCode: %d}}}, {name: proxy, ready: true, state: {running: {}}}]}`,
			restartPolicy, exitCode))).FailOn("stuck")
	}
	w := job("Never", 1)
	w.Requires(verdict.Pending, "SidecarStillRunning", `container "proxy" keeps pod/a running`)
	w.After(judge.ErrorGrace).Requires(verdict.Failed, "SidecarStillRunning", "")
	for _, w := range []*judge.Wait{job("OnFailure", 1), job("Never", 0)} {
		if w.Judge(); w.After(time.Hour).Judge().State != verdict.Pending {
			t.Errorf("got %+v", w.Judge().Verdict)
		}
	}
}

func TestContainerThatHasJustCrashedMustStayUpForLonger(t *testing.T) {
	for probe, proof := range map[string]time.Duration{"null": 20 * time.Second, "{}": 6 * time.Second} {
		w := waitFor(t, doc("Pod/a", "", `spec: {containers: [{name: web, readinessProbe: `+probe+`}]},
			status: {phase: Running, conditions: [{type: Ready, status: "True"}], containerStatuses: [{name: web, ready: true,
				restartCount: 1, state: {running: {startedAt: "2029-12-31T23:59:59Z"}},
				lastState: {terminated: {exitCode: 1, startedAt: "2029-12-31T23:59:57Z", finishedAt: "2029-12-31T23:59:58Z"}}}]}`))
		w.Input.NoProbeDelay = 5 * time.Second
		w.After(proof-time.Second).Requires(verdict.Pending, "Starting", "has not yet stayed up")
		w.After(time.Second).Requires(verdict.Met, "", "")
	}
}

func TestStartThatIsReportedLateNeedsALongerRun(t *testing.T) {
	const running = `status: {phase: Running, conditions: [{type: Ready, status: "True"}],
		containerStatuses: [{name: web, ready: true, state: {running: {startedAt: "2030-01-01T00:00:00Z"}}}]}`
	// Both times are in seconds after startedAt.
	for reported, passes := range map[int]int{1: 6, 2: 9, 4: 15, 10: 21} {
		w := waitFor(t, doc("Pod/a", "", `spec: {containers: [{name: web}]}, status: {phase: Pending}`))
		w.Input.NoProbeDelay = 5 * time.Second
		w.After(time.Duration(reported)*time.Second).Patch("Pod/a", running)
		w.After(time.Duration(passes-reported-1)*time.Second).Patch("Pod/a", `metadata: {labels: {later: version}}`)
		w.Requires(verdict.Pending, "Starting", "must first run for 5s")
		w.After(time.Second).Requires(verdict.Met, "", "")
	}
}

func TestPartitionCountsFromTheFirstOrdinal(t *testing.T) {
	for name, want := range map[string]verdict.State{"web-10": verdict.Met, "web-11": verdict.Pending} {
		w := waitFor(t, pod(name, "StatefulSet/web", readyPod), doc("StatefulSet/web", "",
			`spec: {replicas: 2, ordinals: {start: 10}, updateStrategy: {rollingUpdate: {partition: 1}}},
			status: {observedGeneration: 1, replicas: 2, currentRevision: web-1, updateRevision: web-2}`))
		w.Input.Origin, w.Input.Selector = check.Selected, labels.SelectorFromSet(labels.Set{"pod": name})
		if out := w.Judge(); out.State != want {
			t.Errorf("%s: got %+v", name, out.Verdict)
		}
	}
}

func TestIngressWithAMissingBackend(t *testing.T) {
	w := waitFor(t, `{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: a}, status: {loadBalancer: {ingress: [{ip: 192.0.2.1}]}},
		spec: {rules: [{http: {paths: [{backend: {service: {name: web}}}, {backend: {service: {name: redirect, port: {name: use-annotation}}}}]}}]}}`)
	w.RequiresGaps("MissingBackend")
	w.Create(`{apiVersion: v1, kind: Service, metadata: {name: web}}`)
	w.RequiresGaps()
}

func TestManagedJobThatIsDeletedWithoutAResult(t *testing.T) {
	w := waitFor(t, doc("Job/a", "", "status: {active: 1}")).AsChild()
	w.Requires(verdict.Pending, "NotComplete", "")
	w.Delete("Job/a")
	w.Requires(verdict.Failed, "JobVanished", "")
}

func TestContainerThatTheNodeKnowsByAnotherNameBesideAPatchedOne(t *testing.T) {
	const statuses = `status: {observedGeneration: 2, phase: Running, conditions: [{type: Ready, status: "True"}], containerStatuses: [
		{name: proxy, image: "alias:1", state: {running: {startedAt: "2029-01-01T00:00:00Z"}}},
		{name: web, image: %q, restartCount: %d, state: {running: {startedAt: %q}}}]}`
	w := waitFor(t, `{apiVersion: v1, kind: Pod, metadata: {name: a, generation: 2, creationTimestamp: "2029-01-01T00:00:00Z",
		managedFields: [{time: "2030-01-01T00:00:00Z", fieldsV1: {"f:spec": {"f:containers": {web: {"f:image": {}}}}}}]},
		spec: {containers: [{name: proxy, image: "proxy:1"}, {name: web, image: "web:2"}]}}`)
	w.Patch("Pod/a", fmt.Sprintf(statuses, "web:1", 0, "2029-01-01T00:00:00Z"))
	w.Requires(verdict.Pending, "RollingOut", "still runs")
	w.Patch("Pod/a", fmt.Sprintf(statuses, "web:1", 0, w.After(2*time.Second).Timestamp())) // its first start was under way
	w.Requires(verdict.Pending, "RollingOut", "still runs")
	w.Patch("Pod/a", fmt.Sprintf(statuses, "web:2", 1, w.After(2*time.Second).Timestamp()))
	w.After(2*time.Second).Requires(verdict.Met, "", "")
}
