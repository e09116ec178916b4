package rollouts

import (
	"cmp"
	"slices"

	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
)

func ownKind(c *custom.Resource, kind, name string) custom.Managed {
	return custom.Managed{
		Kind: kinds.Ref{APIVersion: c.Kind.APIVersion(), Kind: kind},
		Key:  object.Key{Namespace: c.Object.Namespace, Name: name},
	}
}

// analyses returns a Rollout's current AnalysisRuns and its Experiment. The Rollout decides what their results mean, so
// a failed analysis counts only when the Rollout aborts.
func analyses(c *custom.Resource) custom.Management {
	m := custom.Management{HookFailure: custom.MayBeTolerated}
	for _, path := range []string{
		"canary.currentStepAnalysisRunStatus", "canary.currentBackgroundAnalysisRunStatus",
		"blueGreen.prePromotionAnalysisRunStatus", "blueGreen.postPromotionAnalysisRunStatus",
	} {
		if run := c.Status.Get(path); run.Key("status").Text() != "Successful" {
			m.Hooks = append(m.Hooks, ownKind(c, "AnalysisRun", run.Key("name").Text()))
		}
	}
	m.Hooks = append(m.Hooks, ownKind(c, "Experiment", c.Status.Get("canary.currentExperiment").Text()))
	return m
}

// measurements returns an Experiment's AnalysisRuns. For each metric of an AnalysisRun it returns the Jobs of the last
// failed measurement and of the running measurement. A metric may allow some failures, so a failed Job does not fail
// the wait by itself. Dry-run metrics are skipped.
func measurements(c *custom.Resource) custom.Management {
	m := custom.Management{HookFailure: custom.MayBeTolerated}
	for _, run := range c.Status.Key("analysisRuns").List() {
		m.Hooks = append(m.Hooks, ownKind(c, "AnalysisRun", run.Key("analysisRun").Text()))
	}
	for _, metric := range c.Status.Key("metricResults").List() {
		listed := map[string]bool{"Successful": true} // by phase
		for _, measurement := range slices.Backward(metric.Key("measurements").List()) {
			phase, job := measurement.Key("phase").Text(), measurement.Key("metadata")
			if !listed[phase] && !metric.Key("dryRun").True() {
				namespace := cmp.Or(job.Key("job-namespace").Text(), c.Object.Namespace)
				m.Hooks = append(m.Hooks, custom.Managed{Kind: kinds.Job.Ref(), Key: object.Key{Namespace: namespace, Name: job.Key("job-name").Text()}})
			}
			listed[phase] = true
		}
	}
	return m
}
