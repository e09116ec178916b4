// Package flagger judges Flagger's kinds. It is checked against flagger.app/v1beta1: its API types and its scheduler at
// 15bd6ad5.
package flagger

import (
	"cmp"
	"strings"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/diff"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Kinds returns Flagger's kinds.
func Kinds() check.Kinds {
	canary := check.CustomKind(custom.Rule{Ready: custom.Tests{
		custom.Phase("Initialized", "Succeeded"),
		custom.When(custom.Field("status.lastPromotedSpec"), custom.Same("status.lastAppliedSpec", "status.lastPromotedSpec")),
	}})
	canary.Ready, canary.Failure, canary.Deployer = ready, failure, deployer{}
	return check.Kinds{
		"flagger.app Canary":                       canary,
		"flagger.app MetricTemplate AlertProvider": check.CustomKind(custom.Static()),
	}
}

type deployer struct{}

// Report has no version, since it is the workloads that have those.
func (deployer) Report(in *check.Input) (r change.Report) {
	if changes := unnoticed(in); len(changes) > 0 {
		r.Behind = verdict.Pendingf(verdict.NotObserved, "Flagger has not noticed the change to %s yet: %s",
			workloads(in.Custom)[0].Name, strings.Join(changes, ", "))
	}
	return r
}

func (deployer) Manages(in *check.Input) custom.Management {
	return custom.Management{Required: workloads(in.Custom)}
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
	_, promoted := custom.Phase("Initializing", "Finalising")(c)
	primary.Name, primary.Outdated, primary.Optional = name+"-primary", !promoted, true
	return []custom.Managed{target, primary}
}

// podTemplates returns the target's, and the primary's, which is a copy of the last one that was promoted. It reports
// false if they have not both been read.
func podTemplates(in *check.Input) (primary, target *object.Template, known bool) {
	var templates []*object.Template
	for _, w := range workloads(in.Custom) {
		query := lookup.Query{Kind: w.Kind.Guess(), Namespace: w.Namespace, Name: w.Name, Purpose: lookup.Purpose{Followed: true}}
		if found, _ := in.Related.Find(query); len(found) == 1 {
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
func unnoticed(in *check.Input) (changes []string) {
	if in.Follow && in.ReadsObject() && in.Custom.Ready().State == verdict.Met {
		if primary, target, known := podTemplates(in); known {
			changes = diff.Promotion(primary, target)
		}
	}
	return changes
}

// reverted reports whether the target has gone back to the promoted spec after a failed analysis. Flagger starts no
// analysis for that, so the phase stays Failed. If the two hashes are equal, it was a change of config that failed.
func reverted(in *check.Input) bool {
	status := in.Custom.Status
	promoted := status.Key("lastPromotedSpec").Text()
	if !in.Follow || status.Key("phase").Text() != "Failed" || promoted == "" || promoted == status.Key("lastAppliedSpec").Text() {
		return false
	}
	primary, target, known := podTemplates(in)
	return known && diff.IsPromoted(primary, target) && !failure(in).Reason.IsSet()
}

func ready(in *check.Input) verdict.Verdict {
	if reverted(in) {
		return verdict.Metf("its last analysis failed, and its workload has since gone back to the promoted spec")
	}
	return check.CustomReady(in)
}

// failure is an analysis that fails during the wait. One that had failed before may be the previous release's.
func failure(in *check.Input) verdict.Verdict {
	status, sawOtherPhase := in.Object.Status(), check.Memory[bool](in)
	switch {
	case status.Phase != "Failed":
		*sawOtherPhase = true
	case *sawOtherPhase:
		return verdict.Failedf(verdict.Fault("CanaryFailed"), "its analysis has failed, and Flagger has rolled it back: %s",
			status.Conditions.Get("Promoted").Said())
	}
	return verdict.Verdict{}
}
