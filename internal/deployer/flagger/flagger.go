// Package flagger judges Flagger's Canary. It is checked against flagger.app/v1beta1: the API types and the scheduler of
// release 1.36.1, which was also run.
//
// A Canary names a target, which is the workload that people apply. Flagger runs the target only to analyse a change, and
// then copies it to NAME-primary, which serves. It looks only at intervals and reports no generation, so its phase may be
// about the previous change.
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

// serves finds a workload's Canary as the owner of its primary. That needs no right beyond the one to read the workload.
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

// byPhase is all that a Canary's own status says.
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
		return verdict.Pendingf(verdict.NotObserved, "its last analysis failed; Flagger's next look will show whether that was of this change")
	default:
		return verdict.Pendingf(verdict.NotReady, "its phase is %s", verdict.Brief(cmp.Or(phase, "not set")))
	}
}

func analysisSoFar(c *custom.Resource) (text string) {
	if weight, _ := c.Status.Key("canaryWeight").Int(); weight > 0 {
		text += fmt.Sprintf(", with %d%% of the traffic", weight)
	}
	if failed, _ := c.Status.Key("failedChecks").Int(); failed > 0 {
		text += fmt.Sprintf(", with %s of a threshold of %d", verdict.Count(int(failed), "failed check"), thresholdOf(c))
	}
	return text
}

func thresholdOf(c *custom.Resource) int64 {
	threshold, _ := c.Root.Get("spec.analysis.threshold").Int()
	return max(threshold, 1)
}

// read has no version, since that is the target's template.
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

// children returns the target, and also the primary unless that is still to get the change.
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

// runBegan is a time after the previous analysis and before this one's events. A failure overwrites the time at which its
// analysis began, so then it goes back over the checks that have failed.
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

// firstSight is how the Canary stood when the target's present template and config were first seen.
type firstSight struct {
	release string
	at      time.Time
	// phase, appliedSpec and lookedAt are from its status.
	phase, appliedSpec string
	lookedAt           time.Time
}

// failure is an analysis that has failed on the target as it is now. The status names what was analysed only by a hash
// that depends on Flagger's build. But while the phase is Failed, Flagger writes the target's hash and the time at each
// look. So a failure from before the wait is of this template once a look has left the hash as it was.
func (r *release) failure(v *deploy.View) verdict.Verdict {
	c, first := v.Custom, deploy.Remembered[firstSight](v)
	now := firstSight{
		release: r.identity(), at: v.Now, phase: phaseOf(c),
		appliedSpec: c.Status.Key("lastAppliedSpec").Text() + c.Status.Key("trackedConfigs").String(),
		lookedAt:    c.Status.Key("lastTransitionTime").Time(),
	}
	if r.isLoading {
		return verdict.Verdict{}
	}
	if now.phase != "Failed" || first.phase == "" || first.release != now.release || first.phase == "Failed" && first.appliedSpec != now.appliedSpec {
		*first = now
		return verdict.Verdict{}
	}
	hasLookedAgain := now.lookedAt.After(first.lookedAt) && now.lookedAt.After(first.at)
	// Without the workloads, equal hashes may be those of a revert.
	mayBeReverted := r.target == nil && c.Status.Key("lastAppliedSpec").SameAs(c.Status.Key("lastPromotedSpec"))
	if !r.hasFailedMeanwhile(v) && (!hasLookedAgain || mayBeReverted || r.isReverted(v)) {
		return verdict.Verdict{}
	}
	return verdict.Failedf(verdict.Fault("CanaryFailed"), "its analysis has failed, so Flagger has not promoted the change").
		WithAdvice("Flagger analyses again only when the pod template or its config changes")
}
