package custom

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Argo Rollouts, checked against argoproj.io/v1alpha1: the API types and the controller's phases at 9f8d111d8.
func argoRolloutsRules() table {
	return table{
		"argoproj.io Rollout": {
			judge: rolloutReady, manages: nothing,
			stale: tests{behind("status.workloadObservedGeneration", "rollout.argoproj.io/workload-generation")},
			failed: []failure{
				{"RolloutAborted", field("status.abort", "true")},
				// The controller also finds a spec invalid while a Service or a template that it names is missing.
				{"InvalidSpec", either(has("InvalidSpec"), startsWith("status.message", "InvalidSpec"))},
				{"ProgressDeadlineExceeded", has("Progressing=False,reason=ProgressDeadlineExceeded")},
			},
			clears: []string{"InvalidSpec", "ProgressDeadlineExceeded"},
		},
		"argoproj.io AnalysisRun Experiment": {
			ready: tests{phase("Successful")}, failed: terminal(phase("Failed", "Error", "Inconclusive")), manages: nothing,
		},
		"argoproj.io AnalysisTemplate ClusterAnalysisTemplate": static(),
	}
}

// rolloutReady goes by the phase, which releases before 1.0 lack, and by the counts.
func rolloutReady(c *Resource) verdict.Verdict {
	count := func(name string) int {
		n, _ := c.status.Key(name).Int()
		return int(n)
	}
	wanted, updated := int(c.wantedReplicas()), count("updatedReplicas")
	// A canary runs more pods than replicas. The status does not say which are available, so the old ones are taken to be.
	available := min(updated, wanted, max(0, count("availableReplicas")-max(0, count("replicas")-updated)))
	v := c.all(tests{
		when(phase(), phase("Healthy")), replicas("updatedReplicas"), atLeastReplicas("availableReplicas"), when(not(phase()), replicas("replicas")),
		when(field("status.stableRS"), same("status.stableRS", "status.currentPodHash")),
		when(field("status.blueGreen.activeSelector"), same("status.blueGreen.activeSelector", "status.currentPodHash")),
		not(field("status.pauseConditions")),
	})
	if v.State == verdict.Met {
		v.Message, available = fmt.Sprintf("status.phase is %s, and %d/%[2]d replicas are available", cmp.Or(c.status.Key("phase").Text(), "not set"), wanted), wanted
	} else {
		v = c.rolloutProgress(fmt.Sprintf("%d/%d updated replicas are available", available, wanted))
	}
	v.Ready, v.Wanted = available, wanted
	return v
}

func (c *Resource) rolloutProgress(counts string) verdict.Verdict {
	steps, step := c.root.Get("spec.strategy.canary.steps").List(), object.Value{}
	if i, ok := c.status.Key("currentStepIndex").Int(); ok && i >= 0 && int(i) < len(steps) {
		step, counts = steps[i], fmt.Sprintf("step %d of %d (%s): %s", i+1, len(steps), describeStep(steps[i]), counts)
	}
	blueGreen := c.root.Get("spec.strategy.blueGreen")
	for _, pause := range c.status.Key("pauseConditions").List() {
		reason := pause.Key("reason").Text()
		timed := reason == "CanaryPauseStep" && step.Get("pause.duration").Exists() ||
			reason == "BlueGreenPause" && blueGreen.Key("autoPromotionEnabled").Text() != "false" && blueGreen.Key("autoPromotionSeconds").Exists()
		if !timed {
			return verdict.Pendingf(verdict.AwaitingPromotion, "%s; it waits for a promotion (status.pauseConditions has %s)", counts, verdict.Brief(reason)).
				WithAdvice(fmt.Sprintf("kubectl argo rollouts promote %s -n %s", c.Object.Name, c.Object.Namespace))
		}
	}
	return verdict.Pendingf(verdict.RollingOut, "%s; status.phase is %s%s", counts, cmp.Or(verdict.Brief(c.status.Key("phase").Text()), "not set"), c.ownWords())
}

func describeStep(step object.Value) string {
	for _, name := range step.Keys() {
		if detail := cmp.Or(step.Key(name).Text(), step.Key(name).Key("duration").Text()); detail != "" {
			return verdict.Brief(name + " " + detail)
		}
	}
	return verdict.Brief(strings.Join(step.Keys(), ", "))
}
