package flagger

import (
	"crypto/sha256"
	"fmt"
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/test/judge"
)

// The objects in this file are hand-made, not recorded from Flagger.

func manifest(kind, name, image string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: %s, metadata: {name: %s},
		spec: {template: {metadata: {labels: {app: %[2]s}}, spec: {containers: [{name: web, image: %q}]}}}}`,
		kind, name, image)
}

func canary(t *testing.T, kind, phase string) *judge.Wait {
	w := judge.New(t, check.NewTable(Kinds()),
		`{apiVersion: flagger.app/v1beta1, kind: Canary, metadata: {name: web},
			spec: {targetRef: {kind: `+kind+`, name: web}}}`,
		manifest(kind, "web", "web:1"), manifest(kind, "web-primary", "web:1"))
	enter(w, phase)
	return w
}

func enter(w *judge.Wait, phase string) {
	promoted, applied, message := "Unknown", "b", "New revision detected."
	switch phase {
	case "Initialized", "Succeeded":
		promoted, applied, message = "True", "a", "Promotion finished."
	case "Failed":
		promoted, message = "False", "Canary analysis failed."
	}
	w.Patch("Canary/web", fmt.Sprintf(`status: {phase: %s, lastPromotedSpec: a, lastAppliedSpec: %s,
		conditions: [{type: Promoted, status: %q, reason: %[1]s, message: %[4]q}]}`, phase, applied, promoted, message))
}

// looksAgain is what Flagger writes at each interval while the phase is Failed.
func looksAgain(w *judge.Wait, appliedSpec string) {
	w.After(time.Minute).Patch("Canary/web", fmt.Sprintf("status: {lastAppliedSpec: %s, lastTransitionTime: %q}", appliedSpec, w.Timestamp()))
}

func TestChangeThatFlaggerHasNotNoticed(t *testing.T) {
	for kind, phase := range map[string]string{"Deployment": "Succeeded", "DaemonSet": "Initialized"} {
		t.Run(kind, func(t *testing.T) {
			w := canary(t, kind, phase)
			w.Requires(verdict.Met, "", "")
			w.Create(manifest(kind, "web", "web:2"))
			w.Requires(verdict.Pending, "NotObserved", "Flagger has not noticed the change yet: image web:1 → ")
			w.RequiresChildren()

			enter(w, "Progressing")
			w.Requires(verdict.Pending, "RollingOut", "Flagger is analysing")
			w.Create(manifest(kind, "web-primary", "web:2"))
			enter(w, "Succeeded")
			w.Requires(verdict.Met, "", "")
		})
	}
}

// kustomize gives a generated ConfigMap a new name, and nothing else in the template changes.
func TestAnyFieldOfTheTemplateIsAChange(t *testing.T) {
	const reads = `spec: {template: {spec: {volumes: [{name: settings, configMap: {name: %s}}]}}}`
	w := canary(t, "Deployment", "Succeeded")
	w.Patch("Deployment/web", fmt.Sprintf(reads, "settings-a"))
	w.Patch("Deployment/web-primary", fmt.Sprintf(reads, "settings-a-primary"))
	w.Patch("Deployment/web-primary", "spec: {template: {metadata: {annotations: {kubectl.kubernetes.io/restartedAt: '2100'}}}}")
	w.Requires(verdict.Met, "", "")
	w.Patch("Deployment/web", fmt.Sprintf(reads, "settings-b"))
	w.Requires(verdict.Pending, "NotObserved", "volume settings")
}

func TestValueThatEndsAsAPrimarysNameIsAChange(t *testing.T) {
	const connects = `spec: {template: {spec: {containers: [{name: web, image: "web:1", env: [{name: DB, value: %s}]}]}}}`
	w := canary(t, "Deployment", "Succeeded")
	w.Patch("Deployment/web", fmt.Sprintf(connects, "postgresql-primary"))
	w.Patch("Deployment/web-primary", fmt.Sprintf(connects, "postgresql"))
	w.Requires(verdict.Pending, "NotObserved", "env DB")
}

func TestAnalysisThatFailsDuringTheWaitIsNoRevert(t *testing.T) {
	w := canary(t, "Deployment", "Progressing")
	w.Patch("Canary/web", "status: {trackedConfigs: {secret/db: '0123'}}")
	w.Access["Secret"] = lookup.Denied
	w.Requires(verdict.Pending, "RollingOut", "")
	enter(w, "Failed")
	w.Requires(verdict.Failed, "CanaryFailed", "")
}

func TestChangeOfConfigAlone(t *testing.T) {
	w := canary(t, "Deployment", "Succeeded")
	w.Create("{apiVersion: v1, kind: Secret, metadata: {name: db}, data: {password: b25l}}")
	sum := sha256.Sum256([]byte(`{"password":"b25l"}`))
	w.Patch("Canary/web", fmt.Sprintf("status: {trackedConfigs: {secret/db: '%x'}}", sum[:8]))
	w.Requires(verdict.Met, "", "")
	w.Patch("Secret/db", "data: {password: dHdv}")
	w.Requires(verdict.Pending, "NotObserved", "yet: secret/db")
	w.Access["Secret"] = lookup.Denied
	w.Requires(verdict.Met, "", "")
	w.RequiresGaps("Forbidden")
}

func TestCanaryIsJudgedAloneWhenItsWorkloadsAreNotRead(t *testing.T) {
	w := canary(t, "Deployment", "Succeeded")
	w.Create(manifest("Deployment", "web", "web:2"))
	w.Input.Follow = false
	if out := w.Requires(verdict.Met, "", ""); len(w.Queries)+len(out.Children) > 0 {
		t.Errorf("under follow: false, it asks for %+v and names %+v", w.Queries, out.Children)
	}
	w.Input.Follow, w.Access["Deployment"] = true, lookup.Denied
	w.Requires(verdict.Met, "", "")
}

func failedBeforeTheWait(t *testing.T) *judge.Wait {
	w := canary(t, "Deployment", "Failed")
	w.Create(manifest("Deployment", "web", "web:2"))
	w.Requires(verdict.Pending, "NotObserved", "its last analysis failed")
	return w
}

func TestEarlierFailureEndsTheWaitOnlyIfItIsOfThisTemplate(t *testing.T) {
	w := failedBeforeTheWait(t)
	w.After(time.Hour).Requires(verdict.Pending, "NotObserved", "")
	looksAgain(w, "b")
	w.Requires(verdict.Failed, "CanaryFailed", "")

	// Flagger writes the new hash an instant before it leaves the phase.
	w = failedBeforeTheWait(t)
	looksAgain(w, "c")
	w.Requires(verdict.Pending, "NotObserved", "")
	enter(w, "Progressing")
	w.Requires(verdict.Pending, "RollingOut", "")
	enter(w, "Failed")
	w.Requires(verdict.Failed, "CanaryFailed", "")

	w = failedBeforeTheWait(t)
	looksAgain(w, "b")
	w.Create(manifest("Deployment", "web", "web:3"))
	w.Requires(verdict.Pending, "NotObserved", "")
}

func TestEarlierFailureIsNotBlamedWhileTheImageIsAwaited(t *testing.T) {
	w := canary(t, "Deployment", "Progressing").ExpectImage("web:3")
	w.Create(manifest("Deployment", "web", "web:2"))
	w.Requires(verdict.Pending, "AwaitingChange", "")
	enter(w, "Failed")
	looksAgain(w, "b")
	w.Requires(verdict.Pending, "AwaitingChange", "")
}

// The primary has the previous revision until Flagger promotes the new one.
func TestChildrenOfACanary(t *testing.T) {
	for _, phase := range []string{"Initializing", "Promoting", "Finalising", "Succeeded"} {
		canary(t, "Deployment", phase).RequiresChildren("Deployment/web required", "Deployment/web-primary required")
	}
	canary(t, "Deployment", "Progressing").RequiresChildren("Deployment/web required")
	canary(t, "DaemonSet", "Succeeded").RequiresChildren("DaemonSet/web required", "DaemonSet/web-primary required")
	canary(t, "Service", "Progressing").RequiresChildren()
}

func TestPrimaryThatWasNeverReadyExplainsAFailure(t *testing.T) {
	w := canary(t, "Deployment", "Failed")
	w.Input.Explain = true
	w.Create(manifest("Deployment", "web", "web:2"))
	w.RequiresChildren("Deployment/web required")
	w.Patch("Canary/web", "status: {lastPromotedSpec: null}")
	w.RequiresChildren("Deployment/web required", "Deployment/web-primary explains")
}

func TestSuspendedCanarySaysSo(t *testing.T) {
	w := canary(t, "Deployment", "Succeeded")
	w.Patch("Canary/web", "spec: {suspend: true}")
	w.Create(manifest("Deployment", "web", "web:2"))
	w.Requires(verdict.Pending, "NotObserved", "it is suspended")
}

func TestRevertedCanaryIsReady(t *testing.T) {
	w := canary(t, "Deployment", "Failed")
	w.Create("{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {colour: red}}",
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: settings-primary}, data: {colour: red}}")
	sum := sha256.Sum256([]byte(`{"colour":"red"}`))
	w.Patch("Canary/web", fmt.Sprintf("status: {trackedConfigs: {configmap/settings: '%x'}}", sum[:8]))
	w.Requires(verdict.Met, "", "gone back to what was promoted")
	looksAgain(w, "a")
	w.Requires(verdict.Met, "", "gone back to what was promoted")

	w.Access["ConfigMap"] = lookup.Denied
	w.Requires(verdict.Met, "", "gone back to what was promoted")
	w.RequiresGaps("Forbidden")
	delete(w.Access, "ConfigMap")
	w.Patch("ConfigMap/settings-primary", "data: {colour: blue}") // it was a change of config that failed
	w.Requires(verdict.Pending, "NotObserved", "")
	looksAgain(w, "a")
	w.Requires(verdict.Failed, "CanaryFailed", "")
}

func TestRevertIsToldFromAChangeThatFailed(t *testing.T) {
	const refersTo = `spec: {template: {spec: {containers: [{name: web, image: "web:1", envFrom: [{secretRef: {name: %s}}]}]}}}`
	w := canary(t, "DaemonSet", "Failed")
	w.Patch("DaemonSet/web", `spec: {template: {spec: {nodeSelector: {flagger.app/scale-to-zero: "true"}}}}`)
	w.Patch("DaemonSet/web-primary", fmt.Sprintf(refersTo, "db-primary"))
	w.Patch("DaemonSet/web", fmt.Sprintf(refersTo, "typo"))
	w.Requires(verdict.Pending, "NotObserved", "")
	w.Patch("DaemonSet/web", fmt.Sprintf(refersTo, "db"))
	w.Requires(verdict.Met, "", "")
	w.Patch("DaemonSet/web-primary", "spec: {template: {metadata: {annotations: {flagger-id: a}}}}")
	w.Patch("DaemonSet/web", "spec: {template: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/substitute: disabled}}}}")
	w.Requires(verdict.Met, "", "")
	for _, field := range []string{"annotations", "labels"} {
		w.Patch("DaemonSet/web", "spec: {template: {metadata: {"+field+": {inject: never}}}}")
		w.Requires(verdict.Pending, "NotObserved", "")
		w.Patch("DaemonSet/web", "spec: {template: {metadata: {"+field+": {inject: null}}}}")
		w.Requires(verdict.Met, "", "")
	}
}

func TestNoConditionHoldsOnTheLastRelease(t *testing.T) {
	w := canary(t, "Deployment", "Succeeded").For("condition=Promoted")
	w.Requires(verdict.Met, "", "")
	w.Create(manifest("Deployment", "web", "web:2"))
	w.Requires(verdict.Pending, "NotObserved", "")
	enter(w, "Failed")
	w.Requires(verdict.Failed, "CanaryFailed", "")
}
