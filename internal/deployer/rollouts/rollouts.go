// Package rollouts judges the kinds of Argo Rollouts. It is checked against argoproj.io/v1alpha1: the API types and the
// controller's phases at 9f8d111d8.
package rollouts

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Kinds returns the kinds of Argo Rollouts.
func Kinds() deploy.Kinds {
	return deploy.Kinds{
		"argoproj.io Rollout": rolloutKind(custom.Rule{
			Judge: rolloutReady, JudgesPauses: true,
			Stale: custom.Tests{custom.Behind("status.workloadObservedGeneration", "rollout.argoproj.io/workload-generation")},
			Failed: []custom.Failure{
				{Reason: "RolloutAborted", Test: custom.Says(custom.Field("status.abort", "true"), "it has been aborted")},
				// The controller also finds a spec invalid while a Service or a template that it names is missing.
				{Reason: "InvalidSpec", Test: custom.Either(custom.Has("InvalidSpec"), custom.StartsWith("status.message", "InvalidSpec"))},
				{Reason: "ProgressDeadlineExceeded", Test: custom.Has("Progressing=False,reason=ProgressDeadlineExceeded")},
			},
			Clears: []string{"InvalidSpec", "ProgressDeadlineExceeded"},
		}),
		"argoproj.io AnalysisRun Experiment": {Rule: custom.Rule{
			Ready:   custom.Tests{custom.Phase("Successful")},
			Failed:  custom.Terminal(custom.Phase("Failed", "Error", "Inconclusive")),
			Manages: measurements,
		}},
		"argoproj.io AnalysisTemplate ClusterAnalysisTemplate": {Rule: custom.Static()},
	}
}

// rolloutReady goes by the phase, which releases before 1.0 lack, and by the counts.
func rolloutReady(c *custom.Resource) verdict.Verdict {
	count := func(name string) int {
		n, _ := c.Status.Key(name).Int()
		return int(n)
	}
	wanted, updated := int(c.WantedReplicas()), count("updatedReplicas")
	// A canary runs more pods than replicas. The status does not say which are available, so the old ones are taken to be.
	available := min(updated, wanted, max(0, count("availableReplicas")-max(0, count("replicas")-updated)))
	when, field, same := custom.When, custom.Field, custom.Same
	v := c.All(custom.Tests{
		when(custom.Phase(), custom.Phase("Healthy")), custom.Replicas("updatedReplicas"),
		custom.AtLeastReplicas("availableReplicas"), when(custom.Not(custom.Phase()), custom.Replicas("replicas")),
		when(field("status.stableRS"), same("status.stableRS", "status.currentPodHash")),
		when(field("status.blueGreen.activeSelector"), same("status.blueGreen.activeSelector", "status.currentPodHash")),
		custom.Not(field("status.pauseConditions")),
	})
	stable, paused := c.Status.Key("stableRS").Text(), c.Root.Get("spec.paused").True()
	switch updating := stable != "" && stable != c.Status.Key("currentPodHash").Text(); {
	case paused && !updating:
		v = verdict.Pendingf(verdict.Paused, "it is paused")
	case paused:
		v = awaitingPromotion(c, fmt.Sprintf("%d of %d new pods are ready", available, wanted), "it has been paused")
	case v.State == verdict.Met:
		v.Message, available = fmt.Sprintf("%d of %[1]d pods are ready", wanted), wanted
	default:
		v = rolloutProgress(c, fmt.Sprintf("%d of %d new pods are ready", available, wanted))
	}
	v.Ready, v.Wanted = available, wanted
	return v
}

func rolloutProgress(c *custom.Resource, counts string) verdict.Verdict {
	steps, step := c.Root.Get("spec.strategy.canary.steps").List(), object.Value{}
	if i, ok := c.Status.Key("currentStepIndex").Int(); ok && i >= 0 && int(i) < len(steps) {
		step, counts = steps[i], fmt.Sprintf("step %d of %d (%s): %s", i+1, len(steps), describeStep(steps[i]), counts)
	}
	blueGreen := c.Root.Get("spec.strategy.blueGreen")
	for _, pause := range c.Status.Key("pauseConditions").List() {
		reason := pause.Key("reason").Text()
		timed := reason == "CanaryPauseStep" && step.Get("pause.duration").Exists() ||
			reason == "BlueGreenPause" && blueGreen.Key("autoPromotionEnabled").Text() != "false" && blueGreen.Key("autoPromotionSeconds").Exists()
		if !timed {
			return awaitingPromotion(c, counts, verdict.Brief(reason))
		}
	}
	return verdict.Pendingf(verdict.RollingOut, "%s; it is %s%s", counts, cmp.Or(verdict.Brief(c.Status.Key("phase").Text()), "in progress"), c.OwnWords())
}

func awaitingPromotion(c *custom.Resource, counts, sign string) verdict.Verdict {
	return verdict.Pendingf(verdict.AwaitingPromotion, "%s; it waits for a promotion (%s)", counts, sign).
		WithAdvice(fmt.Sprintf("kubectl argo rollouts promote %s -n %s", c.Object.Name, c.Object.Namespace))
}

func describeStep(step object.Value) string {
	for _, name := range step.Keys() {
		if detail := cmp.Or(step.Key(name).Text(), step.Key(name).Key("duration").Text()); detail != "" {
			return verdict.Brief(name + " " + detail)
		}
	}
	return verdict.Brief(strings.Join(step.Keys(), ", "))
}
