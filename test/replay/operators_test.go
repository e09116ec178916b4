package replay

import (
	"strings"
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/result"
	"github.com/kubewait/kubewait/test/recording"
)

// A pipeline may name the workload or its Canary, and may expect nothing.
func TestNothingPassesBeforeFlaggerPromotes(t *testing.T) {
	for _, name := range []string{"flagger-promotes", "flagger-target-has-replicas", "flagger-config-changes", "flagger-fix"} {
		for _, line := range []string{"deploy/web --strict", "canary/web --strict", "canary/web --for=condition=Promoted", "deploy --all"} {
			t.Run(name+"/"+line, func(t *testing.T) {
				t.Parallel()
				s := load(t, name)
				promoted := s.mark(t, "promoted").At
				for _, from := range s.Moments() {
					if got, at := s.run(t, line, from); got.Result != "met" || at < promoted {
						t.Fatalf("a wait from %s ends at %s as %s, and the promotion is at %s: %s", from, at, got.Result, promoted, got.Message)
					}
				}
			})
		}
	}
}

func TestCanaryThatHasFailedEndsALateWait(t *testing.T) {
	s := load(t, "flagger-analysis-fails")
	from := s.mark(t, "failed").At
	for _, line := range []string{"deploy/web", "canary/web", "deploy/web canary/web"} {
		got, at := s.run(t, line, from)
		if got.Reason != "CanaryFailed" || at > from+15*time.Second {
			t.Errorf("%s from %s ends at %s as %s: %s", line, from, at, got.Reason, got.Message)
		}
		if culprits := got.Explained(); len(culprits) != 1 {
			t.Errorf("%s explains one failure %d times", line, len(culprits))
		}
	}
}

func TestEventsOfAnEarlierAnalysisAreLeftOut(t *testing.T) {
	s := load(t, "flagger-fix")
	for _, from := range s.Moments() {
		got, _ := s.run(t, "canary/web --timeout=1s", from)
		for _, event := range got.Objects[0].Events {
			if strings.Contains(event.Message, "Canary failed") {
				t.Fatalf("a wait from %s shows %q", from, event.Message)
			}
		}
	}
}

func TestDeploymentIsJudgedThroughTheRolloutThatRefersToIt(t *testing.T) {
	s := load(t, "rollout-workload-ref")
	promoted := s.mark(t, "promoted").At
	for _, from := range s.Moments() {
		if got, at := s.run(t, "deploy/web --expect-image="+s.pushed[byImage], from); got.Result != "met" || at < promoted {
			t.Fatalf("a wait from %s ends at %s as %s, and the promotion is at %s: %s", from, at, got.Result, promoted, got.Message)
		}
	}
}

// The operator writes Reconciled=True for an instant each time that it tries the spec.
func TestSpecThatPrometheusRejectsFailsFromEveryMoment(t *testing.T) {
	s := load(t, "prometheus-rejects-its-spec")
	for _, from := range s.Moments() {
		if from < time.Second { // the spec has not been applied yet
			continue
		}
		got, at := s.run(t, "prometheus/main", from)
		if got.Reason != "ReconciliationFailed" || got.Result != "failed" || at > from+5*time.Second {
			t.Fatalf("a wait from %s ends at %s as %s: %s", from, at, got.Result, got.Message)
		}
	}
}

// withRollout has a Rollout with a pod take its template from the Deployment web, and abort.
func withRollout(replicas string) *recording.Script {
	s := recording.NewScript(shop, deployment("web")...)
	s.Patch("Deployment/web", `spec: {replicas: `+replicas+`}`)
	return s.Create(`{kind: Rollout, metadata: {name: canary},
		spec: {replicas: 1, selector: {matchLabels: {app: web}}, workloadRef: {kind: Deployment, name: web}},
		status: {observedGeneration: "1", workloadObservedGeneration: "1", phase: Degraded, abort: true, message: "RolloutAborted: by hand"}}`,
		`{kind: Pod, metadata: {name: canary, labels: {app: web, rollouts-pod-template-hash: old}},
		spec: {containers: [{name: main, image: "acme/web:0"}]}, status: `+runningPod+`}`)
}

func TestDeploymentWithPodsOfItsOwnIsStillJudgedThroughItsRollout(t *testing.T) {
	requires(t, withRollout("1"), "deploy/web", fails(0, "RolloutAborted", "rollout/canary"))
	requires(t, withRollout("1").Forbid("Rollout"), "deploy/web", passes(0, "Forbidden"))
}

func TestWaitCannotDoWithoutWhatServes(t *testing.T) {
	for kind, s := range map[string]*recording.Script{"rollouts": withRollout("0").Forbid("Rollout"), "canaries": reverted().Forbid("Canary")} {
		requires(t, s, "deploy/web", ending{result: result.Error, reason: "Forbidden", says: kind})
	}
	requires(t, withRollout("0").Forbid("Rollout"), "deploy/web --report-only", ending{result: result.Timeout, reason: "RollingOut"})
	requires(t, reverted().Forbid("Canary"), "deploy/web --report-only", passes(0, "Forbidden"))
}

// reverted has an Application whose Canary has failed, and whose Deployment has gone back to what the primary runs.
func reverted() *recording.Script {
	s := summedUpAs("Degraded", `group: flagger.app, version: v1beta1, kind: Canary, name: web`)
	s.Create(deployment("web-primary")...).Delete("Pod/web")
	s.Patch("Deployment/web", `{spec: {replicas: 0}, status: {replicas: 0, updatedReplicas: 0, readyReplicas: 0, availableReplicas: 0}}`)
	s.Patch("Deployment/web-primary", `{metadata: {ownerReferences: [{apiVersion: flagger.app/v1beta1, kind: Canary, name: web, uid: Canary/web, controller: true}]},
		spec: {template: {spec: {containers: [{name: main, image: "acme/web:1"}]}}}}`)
	return s.Create(`{kind: Canary, metadata: {name: web}, spec: {targetRef: {kind: Deployment, name: web}}, status: {phase: Failed}}`)
}

func TestRevertedCanaryExplainsADegradedApplication(t *testing.T) {
	s := reverted()
	requires(t, s, application+yours, passes(0).saying("it is Degraded because of canary/web"))
	s.Patch("Deployment/web-primary", `status: {availableReplicas: 0}`)
	requires(t, s, application+yours, timesOut("", "deployment/web-primary"))
}
