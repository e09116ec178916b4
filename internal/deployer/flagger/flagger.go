// Package flagger judges Flagger's Canary. It is checked against flagger.app/v1beta1: the API types and the scheduler
// of release 1.36.1, which was also run.
//
// A Canary names a target, which is the workload that people apply. Flagger runs the target only to analyse a change,
// and then copies it to NAME-primary, which serves the traffic. Flagger checks the target only once in each
// analysis.interval and reports no observedGeneration, so the phase may describe the previous change.
package flagger

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/internal/workload"
)

// Kinds returns Flagger's kinds.
func Kinds() deploy.Kinds {
	return deploy.Kinds{"flagger.app Canary": {
		Rule: custom.Rule{Judge: byPhase}, Read: read, Ready: ready, Failure: failure,
		Template: template, Serves: serves, Listed: deploy.MustBeReady,
	}}
}

// serves finds a workload's Canary as the owner of its primary, which needs only the permission to read workloads.
// While the target has pods, the primary is noticed only through Flagger's default labels (app, name or
// app.kubernetes.io/name). With another label, the Canary has to be named as a target too. Before Flagger has created
// the primary, the workload is judged alone.
func serves(v *deploy.View, served deploy.Served) (object.Ref, lookup.Access) {
	if !served.IsIdle && !served.HasPrimary {
		return object.Ref{}, lookup.Known
	}
	found, access := v.Related.Find(lookup.Query{
		Kind: v.Kind, Namespace: v.Namespace, Name: v.Name + workload.PrimarySuffix, Purpose: lookup.Purpose{Optional: true},
	})
	for _, primary := range found {
		if owner := primary.Controller(); owner.Kind == "Canary" && strings.HasPrefix(owner.APIVersion, "flagger.app/") {
			key := object.Key{Namespace: v.Namespace, Name: owner.Name}
			return object.Ref{Kind: kinds.Ref{APIVersion: owner.APIVersion, Kind: owner.Kind}, Key: key}, access
		}
	}
	return object.Ref{}, access
}

func phaseOf(c *custom.Resource) string { return c.Status.Key("phase").Text() }

func isAtRest(c *custom.Resource) bool {
	return phaseOf(c) == "Initialized" || phaseOf(c) == "Succeeded"
}

// byPhase judges a Canary by its own status alone.
func byPhase(c *custom.Resource) verdict.Verdict {
	switch phase := phaseOf(c); phase {
	case "Initialized", "Succeeded":
		if promoted := c.Status.Key("lastPromotedSpec").Text(); promoted != "" && promoted != c.Status.Key("lastAppliedSpec").Text() {
			return verdict.Pendingf(verdict.RollingOut, "Flagger has yet to promote the last change")
		}
		return verdict.Metf("Flagger has promoted it")
	case "Progressing":
		return verdict.Pendingf(verdict.RollingOut, "Flagger is analysing the change%s", analysisSoFar(c))
	case "Waiting":
		return verdict.Pendingf(verdict.AwaitingPromotion, "Flagger waits for a confirm-rollout webhook to let the analysis begin")
	case "WaitingPromotion":
		return verdict.Pendingf(verdict.AwaitingPromotion, "the analysis has passed, and Flagger waits for a confirm-promotion webhook")
	case "Promoting", "Finalising":
		return verdict.Pendingf(verdict.RollingOut, "the analysis has passed, and Flagger is promoting the change")
	case "Initializing":
		return verdict.Pendingf(verdict.RollingOut, "Flagger is setting it up")
	case "Failed":
		return verdict.Pendingf(verdict.NotObserved, "its last analysis failed; Flagger's next check will show whether it analysed this change")
	default:
		return verdict.Pendingf(verdict.NotReady, "its phase is %s", verdict.Brief(cmp.Or(phase, "not set")))
	}
}

func analysisSoFar(c *custom.Resource) (text string) {
	if weight, _ := c.Status.Key("canaryWeight").Int(); weight > 0 {
		text += fmt.Sprintf(", with %d%% of the traffic", weight)
	}
	if failed, _ := c.Status.Key("failedChecks").Int(); failed > 0 {
		text += fmt.Sprintf(", with %s (the threshold is %d)", verdict.Count(int(failed), "failed check"), thresholdOf(c))
	}
	return text
}

func thresholdOf(c *custom.Resource) int64 {
	threshold, _ := c.Root.Get("spec.analysis.threshold").Int()
	return max(threshold, 1)
}

// read reports no version, since a Canary's version is its target's pod template.
func read(v *deploy.View) (s deploy.State) {
	c := v.Custom
	s.Manages.Required, s.RunBegan = children(c), runBegan(c)
	r := readRelease(v)
	s.Changes = r.unpromoted(v)
	if !isAtRest(c) && phaseOf(c) != "Failed" {
		return s
	}
	s.Gaps = r.gaps()
	switch changes := r.unnoticed(); {
	case r.isLoading:
		s.Stale = lookup.Reading("workloads")
	case r.isReverted(v):
		s.Manages.Required = append(s.Manages.Required, primaryOf(s.Manages.Required[0]))
	case len(changes) > 0 && c.Root.Get("spec.suspend").True():
		s.Stale = verdict.Pendingf(verdict.NotObserved, "it is suspended, so Flagger does not analyse the change: %s", strings.Join(changes, ", ")).
			WithAdvice("remove the Canary's spec.suspend")
	case len(changes) > 0:
		s.Stale = verdict.Pendingf(verdict.NotObserved, "Flagger has not noticed the change yet: %s", strings.Join(changes, ", ")).
			WithAdvice("Flagger looks once in each analysis.interval; check that it is running, and that nothing else has changed the primary")
	case r.primary != nil && phaseOf(c) == "Failed" && c.Status.Key("lastPromotedSpec").Empty(): // the primary has never been ready
		s.Manages.Explaining = []custom.Managed{primaryOf(s.Manages.Required[0])}
	}
	if r.failure(v).State != verdict.Failed { // no analysis is known to have been of this change
		s.RunBegan = c.Conditions.Get("Promoted").Changed.Time().Add(time.Second)
	}
	return s
}

// children returns the target. It adds the primary unless the primary has yet to get the change.
func children(c *custom.Resource) []custom.Managed {
	target, isWorkload := targetOf(c)
	if !isWorkload {
		return nil
	}
	primary := primaryOf(target)
	switch phaseOf(c) {
	case "Promoting": // Flagger enters this phase as it updates the primary, so the primary may show its previous pods
		primary.Phase = change.Underway
	case "Initializing", "Initialized", "Finalising", "Succeeded":
	default:
		return []custom.Managed{target}
	}
	return []custom.Managed{target, primary}
}

// targetOf reports false for a Canary of a Service, which has no primary workload.
func targetOf(c *custom.Resource) (target custom.Managed, isWorkload bool) {
	ref := c.Root.Get("spec.targetRef")
	kind := cmp.Or(ref.Key("kind").Text(), "Deployment")
	target.Kind = kinds.Ref{APIVersion: "apps/v1", Kind: kind}
	target.Key = object.Key{Namespace: c.Object.Namespace, Name: ref.Key("name").Text()}
	return target, (kind == "Deployment" || kind == "DaemonSet") && target.IsValid()
}

func primaryOf(target custom.Managed) custom.Managed {
	target.Name += workload.PrimarySuffix
	target.Optional = true
	return target
}

// runBegan returns a time after the previous analysis and before the current analysis's events. A failure overwrites
// the start time of its analysis, so in the phase Failed the start is estimated from the threshold and the interval.
func runBegan(c *custom.Resource) time.Time {
	var began time.Time
	for _, cond := range c.Status.Key("conditions").List() { // Promoted is the only one
		began = cond.Key("lastTransitionTime").Time()
	}
	if phaseOf(c) != "Failed" || began.IsZero() {
		return began
	}
	interval, err := time.ParseDuration(c.Root.Get("spec.analysis.interval").Text())
	if err != nil {
		interval = time.Minute
	}
	return began.Add(-time.Duration(thresholdOf(c)+1) * interval)
}

func ready(v *deploy.View) (verdict.Verdict, bool) {
	if phaseOf(v.Custom) != "Failed" || !readRelease(v).isReverted(v) {
		return verdict.Verdict{}, false
	}
	reverted := verdict.Metf("its last analysis failed, and its workload has since gone back to what was promoted")
	reverted.LooksFailed = true
	return reverted, true
}

func failure(v *deploy.View) verdict.Verdict { return readRelease(v).failure(v) }

// firstObservation is the Canary's state when kubewait first saw the target's current template and config.
type firstObservation struct {
	release string
	at      time.Time
	// phase, appliedSpec and checkedAt are from the Canary's status.
	phase, appliedSpec string
	checkedAt          time.Time
}

// failure reports an analysis that has failed on the target's current template and config. The status identifies what
// was analysed only by a hash that depends on Flagger's build, so kubewait cannot compute it. But while the phase is
// Failed, Flagger writes the target's hash and the time at each check. So a failure from before the wait belongs to the
// current template once Flagger has checked again and the hash has not changed.
func (r *release) failure(v *deploy.View) verdict.Verdict {
	c, first := v.Custom, deploy.Remembered[firstObservation](v)
	now := firstObservation{
		release: r.identity(), at: v.Now, phase: phaseOf(c),
		appliedSpec: c.Status.Key("lastAppliedSpec").Text() + c.Status.Key("trackedConfigs").String(),
		checkedAt:   c.Status.Key("lastTransitionTime").Time(),
	}
	if r.isLoading {
		return verdict.Verdict{}
	}
	if now.phase != "Failed" || first.phase == "" || first.release != now.release || first.phase == "Failed" && first.appliedSpec != now.appliedSpec {
		*first = now
		return verdict.Verdict{}
	}
	hasCheckedAgain := now.checkedAt.After(first.checkedAt) && now.checkedAt.After(first.at)
	// If the target was not read, equal hashes may mean that it has been reverted to the promoted spec.
	mayBeReverted := r.target == nil && c.Status.Key("lastAppliedSpec").SameAs(c.Status.Key("lastPromotedSpec"))
	if !r.failedDuringWait(v) && (!hasCheckedAgain || mayBeReverted || r.isReverted(v)) {
		return verdict.Verdict{}
	}
	return verdict.Failedf(verdict.Fault("CanaryFailed"), "its analysis has failed, so Flagger has not promoted the change").
		WithAdvice("Flagger analyses again only when the pod template or its config changes")
}
