package flagger

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/change"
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

func TestChangeThatFlaggerHasNotNoticed(t *testing.T) {
	for kind, phase := range map[string]string{"Deployment": "Succeeded", "DaemonSet": "Initialized"} {
		t.Run(kind, func(t *testing.T) {
			w := canary(t, kind, phase)
			w.Requires(verdict.Met, "", "")
			w.Create(manifest(kind, "web", "web:2"))
			w.Requires(verdict.Pending, "NotObserved", "Flagger has not noticed the change to web yet: image web:1 → ")
			w.RequiresChildren()

			enter(w, "Progressing")
			if out := w.Judge(); out.State != verdict.Pending || out.Reason == verdict.NotObserved {
				t.Errorf("during the analysis, got %+v", out.Verdict)
			}
			w.Create(manifest(kind, "web-primary", "web:2"))
			enter(w, "Succeeded")
			w.Requires(verdict.Met, "", "")
		})
	}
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

func TestOnlyAnAnalysisThatFailsDuringTheWaitEndsIt(t *testing.T) {
	for phases, want := range map[string]verdict.State{
		"Progressing Failed":                  verdict.Failed,
		"Succeeded Progressing Failed Failed": verdict.Failed,
		"Failed Progressing Failed":           verdict.Failed,
		"Failed Failed":                       verdict.Pending,
		"Failed Progressing Promoting":        verdict.Pending,
		"Failed Progressing Succeeded":        verdict.Met,
	} {
		w := canary(t, "Deployment", "Initializing")
		var out check.Output
		for phase := range strings.FieldsSeq(phases) {
			w.Create(manifest("Deployment", "web", map[bool]string{true: "web:2", false: "web:1"}[phase == "Failed"]))
			enter(w, phase)
			out = w.After(time.Hour).Judge()
		}
		explained := out.Reason.String() == "CanaryFailed" && strings.Contains(out.Message, "Canary analysis failed")
		if out.State != want || explained != (want == verdict.Failed) {
			t.Errorf("after %s, want state %d; got %+v", phases, want, out.Verdict)
		}
	}
}

// The primary has the previous revision until Flagger promotes the new one, so until then its crashes end nothing.
func TestChildrenOfACanary(t *testing.T) {
	for phase, blamed := range map[string]bool{
		"Initializing": true, "Progressing": false, "Promoting": false, "Finalising": true,
	} {
		t.Run(phase, func(t *testing.T) {
			w := canary(t, "Deployment", phase)
			children := w.RequiresChildren("Deployment/web required", "Deployment/web-primary required")
			target, primary := children["Deployment/web"], children["Deployment/web-primary"]
			if target.Optional || target.Link.Delivery.Phase != change.Delivered || !primary.Optional || (primary.Link.Delivery.Phase == change.Outstanding) == blamed {
				t.Errorf("got %+v", children)
			}
		})
	}
	canary(t, "DaemonSet", "Succeeded").RequiresChildren("DaemonSet/web required", "DaemonSet/web-primary required")
	canary(t, "Service", "Progressing").RequiresChildren()
}

func TestRevertedCanaryIsReady(t *testing.T) {
	w := canary(t, "Deployment", "Failed")
	w.Requires(verdict.Met, "", "gone back to the promoted spec")
	w.Patch("Canary/web", "status: {lastAppliedSpec: a}") // it was a ConfigMap's change that failed
	w.Requires(verdict.Pending, "NotReady", "")
}

func TestRevertIsToldFromAChangeThatFailed(t *testing.T) {
	const refersTo = `spec: {template: {spec: {containers: [{name: web, image: "web:1", envFrom: [{secretRef: {name: %s}}]}]}}}`
	w := canary(t, "DaemonSet", "Failed")
	w.Patch("DaemonSet/web", `spec: {template: {spec: {nodeSelector: {flagger.app/scale-to-zero: "true"}}}}`)
	w.Patch("DaemonSet/web-primary", fmt.Sprintf(refersTo, "db-primary"))
	w.Patch("DaemonSet/web", fmt.Sprintf(refersTo, "typo"))
	w.Requires(verdict.Pending, "NotReady", "")
	w.Patch("DaemonSet/web", fmt.Sprintf(refersTo, "db"))
	w.Requires(verdict.Met, "", "")
	w.Patch("DaemonSet/web-primary", "spec: {template: {metadata: {annotations: {flagger-id: a}}}}")
	w.Patch("DaemonSet/web", "spec: {template: {metadata: {annotations: {kustomize.toolkit.fluxcd.io/substitute: disabled}}}}")
	w.Requires(verdict.Met, "", "")
	for _, field := range []string{"annotations", "labels"} {
		w.Patch("DaemonSet/web", "spec: {template: {metadata: {"+field+": {inject: never}}}}")
		w.Requires(verdict.Pending, "NotReady", "")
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
