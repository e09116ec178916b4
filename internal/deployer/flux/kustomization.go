package flux

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/verdict"
)

type kustomization struct{}

func (kustomization) Report(in *check.Input) change.Report {
	c := in.Custom
	applied, attempted := c.Status.Key("lastAppliedRevision").Text(), c.Status.Key("lastAttemptedRevision").Text()
	r := change.Report{
		Applied:   change.VersionOf(change.NewRevision(applied, c.Status.Key("lastAppliedOriginRevision").Text())),
		Attempted: change.VersionOf(change.NewRevision(attempted)), Failure: failure(c, "Ready"),
	}
	// A suspended Kustomization is fed by nothing.
	if ref := c.Root.Get("spec.sourceRef"); ref.Exists() && !c.Root.Get("spec.suspend").True() {
		namespace := cmp.Or(ref.Key("namespace").Text(), c.Object.Namespace)
		r.Sources = []change.Source{{Place: ref.Key("kind").Text() + " " + namespace + "/" + ref.Key("name").Text()}}
	}
	digests := map[string]string{} // of the manifests, by revision
	for _, entry := range slices.Backward(c.Status.Key("history").List()) {
		digests[entry.Get("metadata.revision").Text()] = entry.Key("digest").Text()
		if meta := entry.Key("metadata"); meta.Key("revision").Text() == attempted {
			r.Attempted = change.VersionOf(change.NewRevision(attempted, meta.Key("originRevision").Text()))
		}
	}
	// lastAppliedRevision moves only after the health checks, which run when the revision is already in the cluster.
	switch {
	case attempted == applied || attempted == "":
		r.Attempted = r.Applied
	case c.Current("Ready").Reason == "HealthCheckFailed" || strings.Contains(c.Current("Healthy").Message, attempted):
		r.Applied = r.Attempted
	}
	// The history gets a revision only after its health checks.
	if r.Applied.Manifests = digests[r.Applied.ID]; in.Managed && len(digests) > 0 && r.Applied.Manifests == "" {
		r.Unsettled = verdict.Pendingf(verdict.RollingOut, "it is checking the health of %s", r.Applied.Name)
	}
	return r
}

func (k kustomization) Manages(in *check.Input) custom.Management {
	c := in.Custom
	if c.Root.Get("spec.kubeConfig").Exists() {
		return custom.Management{OtherCluster: true}
	}
	r, ready := k.Report(in), c.Current("Ready")
	// A new spec is applied with no new revision, and status.observedGeneration moves when that has succeeded.
	_, newSpec := c.Stale(c.Observed)
	checking := ready.Reason == "HealthCheckFailed" || strings.EqualFold(c.Current("Healthy").Status, "Unknown")
	m := custom.Management{Listed: inventory(c, r.Applied.ID != r.Attempted.ID || newSpec && !ready.True() && !checking)}
	for _, entry := range c.Root.Get("spec.healthCheckExprs").List() {
		m.Rules = append(m.Rules, custom.RuleSource{
			APIVersion: entry.Key("apiVersion").Text(), Kind: entry.Key("kind").Text(),
			InProgress: entry.Key("inProgress").Text(), Failed: entry.Key("failed").Text(), Current: entry.Key("current").Text(),
		})
	}
	return m
}
