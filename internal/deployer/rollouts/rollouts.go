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
			Stale: custom.Test(workloadIsAhead),
			Failures: []custom.Failure{
				{Reason: "RolloutAborted", When: custom.Says(custom.Field("status.abort", "true"), "it has been aborted")},
				// The controller also finds a spec invalid while a Service or a template that it names is missing.
				{Reason: "InvalidSpec", When: custom.Any{custom.Has("InvalidSpec"), saysInvalidSpec}, MayClear: true},
				{Reason: "ProgressDeadlineExceeded", When: custom.Has("Progressing=False,reason=ProgressDeadlineExceeded"), MayClear: true},
			},
			Paused: custom.Any{}, // rolloutReady says what a pause means
			Judge:  rolloutReady,
		}),
		"argoproj.io AnalysisRun Experiment": {Rule: custom.Rule{
			Failures: []custom.Failure{{Reason: custom.TerminalState, When: custom.Phase("Failed", "Error", "Inconclusive")}},
			Current:  custom.Phase("Successful"),
			Manages:  measurements,
		}},
	}
}

// workloadIsAhead tests that the status has not reached the generation of the Deployment that workloadRef names.
func workloadIsAhead(c *custom.Resource) (string, bool) {
	observed := object.ParseGeneration(c.Status.Key("workloadObservedGeneration").Text())
	current := object.ParseGeneration(c.Object.Annotation("rollout.argoproj.io/workload-generation"))
	return fmt.Sprintf("its status is of generation %d of its workload, which has generation %d", observed.N, current.N), observed.Behind(current)
}

func saysInvalidSpec(c *custom.Resource) (string, bool) {
	message := c.Status.Key("message").Text()
	return "its message is " + c.Object.Quote(message), strings.HasPrefix(message, "InvalidSpec")
}

// rolloutReady judges by status.phase and by the replica counts. Argo Rollouts before 1.0 has no phase.
func rolloutReady(c *custom.Resource) verdict.Verdict {
	count := func(name string) int {
		n, _ := c.Status.Key(name).Int()
		return int(n)
	}
	wanted, updated := int(c.WantedReplicas()), count("updatedReplicas")
	// A canary runs more pods than spec.replicas. The status does not say which pods are available, so all the old pods
	// are assumed to be.
	available := min(updated, wanted, max(0, count("availableReplicas")-max(0, count("replicas")-updated)))
	phase, hash := c.Status.Key("phase").Text(), c.Status.Key("currentPodHash").Text()
	stable, active := c.Status.Key("stableRS").Text(), c.Status.Get("blueGreen.activeSelector").Text()
	isHealthy := strings.EqualFold(phase, "Healthy") || phase == "" && count("replicas") == wanted
	hasPods := updated == wanted && count("availableReplicas") >= wanted
	isPromoted := cmp.Or(stable, hash) == hash && cmp.Or(active, hash) == hash && c.Status.Key("pauseConditions").Empty()
	paused := c.Root.Get("spec.paused").True()
	var v verdict.Verdict
	switch updating := stable != "" && stable != hash; {
	case paused && !updating:
		v = verdict.Pendingf(verdict.Paused, "it is paused")
	case paused:
		v = awaitingPromotion(c, fmt.Sprintf("%d of %d new pods are ready", available, wanted), "it has been paused")
	case isHealthy && hasPods && isPromoted:
		v, available = verdict.Metf("%d of %[1]d pods are ready", wanted), wanted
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
	// Argo Rollouts 1.9 can miss a promotion that comes just as it pauses. The Rollout then stays in the phase Paused,
	// and the wait at RollingOut, until any edit, such as an annotation, wakes the controller.
	return verdict.Pendingf(verdict.RollingOut, "%s; it is %s%s", counts, cmp.Or(verdict.Brief(c.Status.Key("phase").Text()), "in progress"), c.OperatorMessage())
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
