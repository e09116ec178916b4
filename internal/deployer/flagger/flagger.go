// Package flagger judges Flagger's kinds. It is checked against flagger.app/v1beta1: its API types and its scheduler at
// 15bd6ad5.
package flagger

import (
	"cmp"
	"strings"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/diff"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Kinds returns Flagger's kinds.
func Kinds() deploy.Kinds {
	rule := custom.Rule{Ready: custom.Tests{
		custom.Phase("Initialized", "Succeeded"),
		custom.When(custom.Field("status.lastPromotedSpec"), custom.Same("status.lastAppliedSpec", "status.lastPromotedSpec")),
	}}
	return deploy.Kinds{
		"flagger.app Canary":                       {Rule: rule, Read: read, Ready: ready, Failure: failure},
		"flagger.app MetricTemplate AlertProvider": {Rule: custom.Static()},
	}
}

// read has no version, since it is the workloads that have those.
func read(v *deploy.View) (s deploy.State) {
	s.Manages.Required = workloads(v.Custom)
	if changes := unnoticed(v); len(changes) > 0 {
		s.Stale = verdict.Pendingf(verdict.NotObserved, "Flagger has not noticed the change to %s yet: %s",
			s.Manages.Required[0].Name, strings.Join(changes, ", "))
	}
	return s
}

// workloads returns the one that has the new revision, and then its primary, which gets that on promotion.
func workloads(c *custom.Resource) []custom.Managed {
	ref := c.Root.Get("spec.targetRef")
	kind, name := cmp.Or(ref.Key("kind").Text(), "Deployment"), ref.Key("name").Text()
	if kind != "Deployment" && kind != "DaemonSet" {
		return nil
	}
	target := custom.Managed{Kind: kinds.Ref{APIVersion: "apps/v1", Kind: kind}}
	target.Namespace, target.Name = c.Object.Namespace, name
	primary := target
	primary.Name, primary.Optional = name+"-primary", true
	if _, promoted := custom.Phase("Initializing", "Finalising")(c); !promoted {
		primary.Phase = change.Outstanding
	}
	return []custom.Managed{target, primary}
}

// podTemplates returns the target's, and the primary's, which is a copy of the last one that was promoted. It reports
// false if they have not both been read.
func podTemplates(v *deploy.View) (primary, target *object.Template, known bool) {
	var templates []*object.Template
	for _, w := range workloads(v.Custom) {
		query := lookup.Query{Kind: w.Kind.Guess(), Namespace: w.Namespace, Name: w.Name, Purpose: lookup.Purpose{Followed: true}}
		if found, _ := v.Related.Find(query); len(found) == 1 {
			t, _ := object.As[object.Templated](found[0])
			templates = append(templates, t.Template())
		}
	}
	if len(templates) < 2 {
		return nil, nil, false
	}
	return templates[1], templates[0], true
}

// unnoticed returns the changes that a Canary at rest has not noticed. Flagger looks only at intervals, and its status
// has no generation, so until then the phase is the previous release's.
func unnoticed(v *deploy.View) (changes []string) {
	if v.Follow && v.ReadsObject && v.Custom.Ready().State == verdict.Met {
		if primary, target, known := podTemplates(v); known {
			changes = diff.Promotion(primary, target)
		}
	}
	return changes
}

// reverted reports whether the target has gone back to the promoted spec after a failed analysis. Flagger starts no
// analysis for that, so the phase stays Failed. If the two hashes are equal, it was a change of config that failed.
func reverted(v *deploy.View) bool {
	status := v.Custom.Status
	promoted := status.Key("lastPromotedSpec").Text()
	if !v.Follow || status.Key("phase").Text() != "Failed" || promoted == "" || promoted == status.Key("lastAppliedSpec").Text() {
		return false
	}
	primary, target, known := podTemplates(v)
	return known && diff.IsPromoted(primary, target) && !failure(v).Reason.IsSet()
}

func ready(v *deploy.View) (verdict.Verdict, bool) {
	return verdict.Metf("its last analysis failed, and its workload has since gone back to the promoted spec"), reverted(v)
}

// failure is an analysis that fails during the wait. One that had failed before may be the previous release's.
func failure(v *deploy.View) verdict.Verdict {
	status, sawOtherPhase := v.Object.Status(), deploy.Remembered[bool](v)
	switch {
	case status.Phase != "Failed":
		*sawOtherPhase = true
	case *sawOtherPhase:
		return verdict.Failedf(verdict.Fault("CanaryFailed"), "its analysis has failed, and Flagger has rolled it back: %s",
			status.Conditions.Get("Promoted").Said())
	}
	return verdict.Verdict{}
}
