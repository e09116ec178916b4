package flux

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

func readKustomization(v *deploy.View) deploy.State {
	c, ready := v.Custom, v.Custom.Current("Ready")
	var src source
	if v.ReadsObject {
		src = readSource(v, referenceIn(c.Root.Get("spec.sourceRef"), v.Namespace))
	}
	s, offered := baseState(v), src.version()
	s.Report = revisions(c, offered)
	s.Offered, s.Upstream = offered.Revision, upstream(v, &src)
	if src.access == lookup.Loading && v.ReadsObject {
		s.Stale = lookup.Reading("source")
		return s
	}
	if src.ref.Name != "" {
		s.Sources = []deploy.Source{src.feed(s.Applied.Revision.With(s.Attempted.Revision))}
	}
	s.Poller, s.Newest = src.poller(v), src.newest()
	s.Overtaken = offered.ID != "" && s.Attempted.ID != "" && offered.ID != s.Attempted.ID
	switch {
	case s.Suspended || ready.Reason == dependencyNotReady:
	case src.busy() && hasNewSpec(src.Object):
		s.Lag = verdict.Pendingf(verdict.StaleStatus, "its source %s has a new spec, and has not fetched that yet", src.ref)
	case s.Overtaken && !c.Current("Stalled").True():
		s.Lag = verdict.Pendingf(verdict.StaleStatus, "its source %s has %s, which it has not started to apply", src.ref, offered.Name)
	}
	s.Faults = append(kustomizationFaults(c, &s, &src), src.specFaults("its source")...)
	s.Holds = slices.Concat(s.Holds, src.holds(c, "its source", blockedBySource(c, &s, &src)), dependencyHolds(v), healthCheckHolds(c, offered))
	s.Work = workOf(c, &s, offered)
	// Flux's health check takes a Job that its TTL has deleted for a success, even if the Job failed. So Ready does not
	// prove that a listed Job which is gone has succeeded.
	s.Manages = custom.Management{Listed: inventory(c, s.Work.Phase), Rules: healthChecks(c), Exemption: ignored{}, Destination: destination(c)}
	if ready.True() {
		s.Manages.AppliedAt = ready.Changed.Time()
	}
	return withPresentFaults(c, s, custom.Any{ofEarlierSpec("Ready")})
}

// revisions reads what a Kustomization has applied, and what it is attempting.
func revisions(c *custom.Resource, offered change.Version) (r change.Report) {
	applied, attempted := c.Status.Key("lastAppliedRevision").Text(), c.Status.Key("lastAttemptedRevision").Text()
	// lastAttemptedRevision is updated only after the artifact has been fetched and the path has been found in it. The
	// Reconciling condition names the revision sooner.
	if _, rest, ok := strings.Cut(c.Conditions.Get("Reconciling").Message, " manifests for revision "); ok {
		attempted, _, _ = strings.Cut(rest, " with a timeout")
	}
	// The OCIRepository shows an artifact's commit from the start. The Kustomization shows it only after the health
	// checks, and only from Flux 2.5. With an earlier Flux, the wait must see the artifact while it is the source's
	// latest.
	commits := map[string]string{applied: c.Status.Key("lastAppliedOriginRevision").Text()}
	// status.history exists from Flux 2.7. Without its digests, only git can show that a later commit counts.
	digests := map[string]string{} // of the manifests
	history := c.Status.Key("history").List()
	for _, entry := range slices.Backward(history) {
		revision := entry.Get("metadata.revision").Text()
		digests[revision], commits[revision] = entry.Key("digest").Text(), cmp.Or(commits[revision], entry.Get("metadata.originRevision").Text())
	}
	versionOf := func(revision string) change.Version {
		if revision == offered.ID {
			return offered
		}
		return change.VersionOf(change.NewRevision(revision, commits[revision]))
	}
	r.Applied, r.Attempted = versionOf(applied), versionOf(cmp.Or(attempted, applied))
	// lastAppliedRevision moves only after the health checks, which run when the revision is already in the cluster.
	if attempted != "" && (c.Current("Ready").Reason == "HealthCheckFailed" || strings.Contains(c.Current("Healthy").Message, attempted)) {
		r.Applied = r.Attempted
	}
	r.Applied.Manifests = digests[r.Applied.ID]
	if len(history) > 0 && r.Applied.Manifests == "" { // the history gets a revision only after its health checks too
		r.Unsettled = verdict.Pendingf(verdict.RollingOut, "it is checking the health of %s", r.Applied.Name)
	}
	return r
}

// kustomizationFaults reads a failed reconciliation. kustomize-controller sets Stalled only for a spec that it refuses,
// and does so before it reads a revision, so a stalled fault names no revision.
func kustomizationFaults(c *custom.Resource, s *deploy.State, src *source) []deploy.Fault {
	fault, failed := faultOf(c.Subject, "Ready")
	if !failed || fault.Reason.String() == "ArtifactFailed" && src.Object != nil && src.version().ID == "" { // its source says why
		return nil
	}
	if !fault.GaveUp {
		fault.Of, fault.Version, fault.Overtaken = change.OfVersion, s.Attempted, s.Overtaken
	}
	return []deploy.Fault{fault}
}

// blockedBySource says what a Kustomization cannot do while its source fetches nothing.
func blockedBySource(c *custom.Resource, s *deploy.State, src *source) deploy.Steps {
	switch offered := src.version().ID; {
	case src.specIsAtFault():
		return deploy.AllWork | deploy.Passing
	case offered == "" && !c.Current("Ready").True():
		return deploy.Fetching | deploy.Applying
	case offered == s.Applied.ID:
		return deploy.Fetching | deploy.NewImages
	}
	return deploy.Fetching
}

// healthCheckHolds finds a health check of an earlier revision or spec, which the controller does not cut short.
func healthCheckHolds(c *custom.Resource, offered change.Version) []deploy.Hold {
	healthy := c.Conditions.Get("Healthy")
	_, newSpec := c.StatusIsStale()
	running := isUnknown(healthy) && isUnknown(c.Conditions.Get("Ready")) && healthy.Message == c.Conditions.Get("Reconciling").Message
	if running && (newSpec || offered.ID != "" && !strings.Contains(healthy.Message, offered.ID)) {
		return []deploy.Hold{deploy.Busy("it must first finish an earlier health check: " + healthy.SafeMessage())}
	}
	return nil
}

func isUnknown(c object.Condition) bool { return strings.EqualFold(c.Status, "Unknown") }

// workOf says whether the inventory's objects have been applied from the current revision and spec.
func workOf(c *custom.Resource, s *deploy.State, offered change.Version) change.Delivery {
	ready, healthy := c.Current("Ready"), c.Current("Healthy")
	// A new spec is applied with no new revision, and status.observedGeneration moves when that has succeeded.
	_, newSpec := c.Stale(c.Observed)
	checking := ready.Reason == "HealthCheckFailed" || isUnknown(healthy)
	waits := ready.Reason == dependencyNotReady && offered.ID != s.Applied.ID
	if s.Applied.ID != s.Attempted.ID || newSpec && !ready.True() && !checking || waits {
		return change.Delivery{Phase: change.Underway}
	}
	return change.Delivery{Done: max(ready.Changed, healthy.Changed).Time()}
}
