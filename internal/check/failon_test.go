package check_test

import (
	"strings"
	"testing"
	"time"

	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/test/judge"
)

func requireRecheck(t *testing.T, out check.Output, want time.Duration) {
	t.Helper()
	if out.Recheck != want {
		t.Errorf("want to be judged again in %s, got %s", want, out.Recheck)
	}
}

func degraded(status string) string {
	return `status: {conditions: [{type: Ready, status: "True"}, {type: Degraded, status: "` + status + `"}]}`
}

func TestFailOnMustHoldUnbrokenForItsGrace(t *testing.T) {
	w := waitFor(t, doc("Widget/w", "", degraded("True"))).For("condition=Ready").FailOn("condition=Degraded")
	w.Input.FailOnGrace = 10 * time.Second
	requireRecheck(t, w.Requires(verdict.Pending, "FailOnGrace", "fail-on-grace (10s)"), 10*time.Second)
	requireRecheck(t, w.After(9*time.Second).Requires(verdict.Pending, "FailOnGrace", ""), time.Second)

	w.Patch("Widget/w", degraded("False"))
	w.Requires(verdict.Met, "", "")

	w.Patch("Widget/w", degraded("True"))
	requireRecheck(t, w.After(time.Second).Requires(verdict.Pending, "FailOnGrace", ""), 10*time.Second)
	if out := w.After(10*time.Second).Requires(verdict.Failed, "FailOn", "Degraded"); !out.FromFailOn || out.SkipsConfirmation {
		t.Errorf("want a failure of fail-on that is still to be confirmed, got %+v", out.Verdict)
	}
}

func TestEachFailOnConditionHasItsOwnGrace(t *testing.T) {
	w := waitFor(t, doc("Widget/w", "", "status: {phase: A}")).FailOn("jsonpath=status.phase=A", "jsonpath=status.phase=B")
	w.Input.FailOnGrace = 10 * time.Second
	w.Requires(verdict.Pending, "FailOnGrace", "")
	w.After(6*time.Second).Patch("Widget/w", "status: {phase: B}")
	w.Requires(verdict.Pending, "FailOnGrace", "")
	w.After(6*time.Second).Requires(verdict.Pending, "FailOnGrace", "")
	w.After(4*time.Second).Requires(verdict.Failed, "FailOn", "")
}

func TestSingleLookGivesFailOnNoGrace(t *testing.T) {
	w := waitFor(t, doc("Widget/w", "", degraded("True"))).FailOn("condition=Degraded")
	w.Input.FailOnGrace, w.Input.Once = time.Minute, true
	w.Requires(verdict.Failed, "FailOn", "")
}

func TestOnlyWhatTheObjectItselfShowsIsWitnessed(t *testing.T) {
	for failOn, witnessed := range map[string]bool{
		"condition=PodScheduled=False": true, "jsonpath=status.phase=Pending": true, "cel=status.phase == 'Pending'": true,
		"unschedulable": false,
	} {
		out := waitFor(t, pod("web", "", unschedulablePod("0/1 nodes"))).FailOn(failOn).Judge()
		if out.State != verdict.Failed || !out.FromFailOn || out.SkipsConfirmation != witnessed {
			t.Errorf("fail-on %s gives %+v", failOn, out.Verdict)
		}
	}
}

func TestFailOnDeleteOfAnObjectThatComesBack(t *testing.T) {
	for grace, want := range map[time.Duration][2]verdict.State{
		0:           {verdict.Failed, verdict.Failed},
		time.Minute: {verdict.Pending, verdict.Met},
	} {
		w := waitFor(t, doc("ConfigMap/c", "", "")).FailOn("delete")
		w.Input.FailOnGrace = grace
		w.Requires(verdict.Met, "", "")
		w.Delete("ConfigMap/c")
		gone := w.Judge()
		w.Create(doc("ConfigMap/c", "", ""))
		w.Patch("ConfigMap/c", "metadata: {uid: another}")
		if back := w.After(time.Second).Judge(); [2]verdict.State{gone.State, back.State} != want {
			t.Errorf("with a grace of %s, got %+v and then %+v", grace, gone.Verdict, back.Verdict)
		}
	}
}

func setImage(w *judge.Wait, image string) { w.Patch("Deployment/web", "spec: {"+template(image)+"}") }

func TestChangeOfTemplateOnlyWarnsByDefault(t *testing.T) {
	w := deployment(t)
	w.Requires(verdict.Met, "", "")
	setImage(w, "web:2")
	if out := w.Judge(); out.State == verdict.Failed || !strings.Contains(judge.Warnings(out), "web:1 was replaced by web:2") {
		t.Errorf("got %+v", out.Verdict)
	}
}

func TestFailOnSuperseded(t *testing.T) {
	w := deployment(t).FailOn("superseded")
	w.Requires(verdict.Met, "", "")
	w.Patch("Deployment/web", "spec: {replicas: 2}") // scaling is no change
	w.Requires(verdict.Pending, "RollingOut", "")
	setImage(w, "web:2")
	if out := w.Requires(verdict.Failed, "Superseded", "web:1 was replaced by web:2"); !out.FromFailOn {
		t.Errorf("got %+v", out.Verdict)
	}
}

func TestFailOnSupersededTellsARollback(t *testing.T) {
	w := deployment(t).FailOn("superseded")
	w.Create(doc("ReplicaSet/web-0", "Deployment/web", "spec: {"+template("web:0")+"}"))
	w.Patch("ReplicaSet/web-0", `metadata: {creationTimestamp: "2029-01-01T00:00:00Z"}`)
	w.Requires(verdict.Met, "", "")
	setImage(w, "web:0")
	w.Requires(verdict.Failed, "RolledBack", "which is older")
}

func TestFailOnSupersededHasTheGrace(t *testing.T) {
	w := deployment(t).FailOn("superseded")
	w.Input.FailOnGrace = 10 * time.Second
	w.Requires(verdict.Met, "", "")
	setImage(w, "web:2")
	w.Requires(verdict.Pending, "FailOnGrace", "web:2")
	setImage(w, "web:1")
	w.After(9*time.Second).Requires(verdict.Met, "", "")
	setImage(w, "web:2")
	requireRecheck(t, w.After(time.Second).Requires(verdict.Pending, "FailOnGrace", ""), 10*time.Second)
	w.After(10*time.Second).Requires(verdict.Failed, "Superseded", "")
}
