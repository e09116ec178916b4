package replay

import (
	"strings"
	"testing"
	"time"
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
