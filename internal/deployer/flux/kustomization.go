package flux

import (
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/verdict"
)

type kustomization struct{}

// kustomizationMemory is what is kept of a Kustomization from one judgement to the next.
type kustomizationMemory struct {
	pruning    pruning
	definition definition
}

func (kustomization) Report(in *check.Input) change.Report {
	c := in.Custom
	if !in.ReadsObject() {
		return revisions(c, &source{})
	}
	src := readSource(in, referenceIn(c.Root.Get("spec.sourceRef"), c.Object.Namespace), whenReadable)
	r, feed := revisions(c, &src), src.feed(in.ExpectRevision)
	if src.ref.Name != "" {
		r.Sources = []change.Source{feed}
	}
	// The history gets a revision only after its health checks.
	if len(c.Status.Key("history").List()) > 0 && r.Applied.Manifests == "" {
		r.Unsettled = verdict.Pendingf(verdict.RollingOut, "it is checking the health of %s", r.Applied.Name)
	}
	needsRevision := in.NeedsRevision(&r)
	hasRevision := feed.Revision.Is(in.ExpectRevision) || r.Attempted.Revision.Is(in.ExpectRevision) || in.History.HasHadChange()
	switch {
	case r.Suspended:
		r.Stuck, r.Blocked = suspended("it"), suspended("it")
	case src.access == lookup.Loading:
		return reading(r, "source")
	case needsRevision && !hasRevision || src.version().ID == "" && !c.Current("Ready").True():
		r.Stuck = src.stuck(in, "its source")
	case src.version().ID == r.Applied.ID:
		r.Blocked = src.stuck(in, "its source")
	}
	r = withDependencies(in, blameSpec(in, r, &src))
	switch offered, kept := src.version(), &check.Memory[kustomizationMemory](in).definition; {
	case needsRevision && !in.Managed && (feed.Revision.Is(in.ExpectRevision) || !kept.heldSince.IsZero()): // a later commit ends no hold
		r = awaitDefinition(in, r, feed.Place, false, kept)
	case needsRevision || r.Suspended || c.Current("Ready").Reason == dependencyNotReady:
	case src.busy() && hasNewSpec(src.Object):
		r.Behind, r.Failure = verdict.Pendingf(verdict.StaleStatus, "its source %s has a new spec, and has not fetched that yet", src.ref), verdict.Verdict{}
	case src.holdsBack(in):
		r.Stuck = src.stuck(in, "its source")
		r.Behind, r.Failure = r.Stuck, verdict.Verdict{}
	case offered.ID != "" && offered.ID != r.Attempted.ID && r.Attempted.ID != "" && !c.Current("Stalled").True():
		r.Behind, r.Failure = verdict.Pendingf(verdict.StaleStatus, "its source %s has %s, which it has not begun on", src.ref, offered.Name), verdict.Verdict{}
	}
	return r
}

// revisions reads what a Kustomization has applied, and what it is attempting.
func revisions(c *custom.Resource, src *source) change.Report {
	applied, attempted := c.Status.Key("lastAppliedRevision").Text(), c.Status.Key("lastAttemptedRevision").Text()
	// lastAttemptedRevision moves only once the artifact has been fetched and has the path, and after the conditions do.
	if _, rest, ok := strings.Cut(c.Conditions.Get("Reconciling").Message, " manifests for revision "); ok {
		attempted, _, _ = strings.Cut(rest, " with a timeout")
	}
	r := change.Report{
		Applied:   change.VersionOf(change.NewRevision(applied, c.Status.Key("lastAppliedOriginRevision").Text())),
		Attempted: change.VersionOf(change.NewRevision(attempted)),
		Failure:   failure(c.Subject, "Ready"), Suspended: c.Root.Get("spec.suspend").True(),
	}
	digests := map[string]string{} // of the manifests, by revision
	for _, entry := range slices.Backward(c.Status.Key("history").List()) {
		digests[entry.Get("metadata.revision").Text()] = entry.Key("digest").Text()
		if meta := entry.Key("metadata"); meta.Key("revision").Text() == attempted {
			r.Attempted = change.VersionOf(change.NewRevision(attempted, meta.Key("originRevision").Text()))
		}
	}
	offered := src.version()
	if offered.ID == attempted { // an OCI source has the commit from the start
		r.Attempted = offered
	}
	// lastAppliedRevision moves only after the health checks, which run when the revision is already in the cluster.
	healthy := c.Conditions.Get("Healthy")
	switch {
	case attempted == applied || attempted == "":
		r.Attempted = r.Applied
	case c.Current("Ready").Reason == "HealthCheckFailed" || strings.Contains(c.Current("Healthy").Message, attempted):
		r.Applied = r.Attempted
	}
	r.Applied.Manifests = digests[r.Applied.ID]
	_, newSpec := c.StatusIsStale()
	if strings.EqualFold(healthy.Status, "Unknown") && (newSpec || offered.ID != "" && !strings.Contains(healthy.Message, offered.ID)) &&
		strings.EqualFold(c.Conditions.Get("Ready").Status, "Unknown") && healthy.Message == c.Conditions.Get("Reconciling").Message {
		r.WaitsFor = "it must first end an earlier health check: " + healthy.Said()
	}
	return r
}

// blameSpec says whether a failure is that of a spec that has come with the expected revision. kustomize-controller
// stalls only on a spec that it refuses, and does so before it looks at a revision.
func blameSpec(in *check.Input, r change.Report, src *source) change.Report {
	c := in.Custom
	switch offered := src.version(); {
	case r.Failure.Reason.String() == "ArtifactFailed" && src.Object != nil && offered.ID == "": // its source has its own verdict
		r.Failure = verdict.Verdict{}
	case r.Failure.State == verdict.Failed:
		if r.OfChange = in.Managed; offered.Revision.Is(in.ExpectRevision) {
			r.Attempted = offered
		}
		if predatesChange(in, &r, c.Subject) {
			r.Failure.State = verdict.Pending
		}
	default:
		// One that is fed from the target's place fails only on that revision. Any other is changed through its own spec,
		// or through the tag in its source's.
		repinned := src.pinned() != "" && offered.ID == r.Attempted.ID && !in.ChangeSince.IsZero() &&
			!src.Status.Artifact.Stored.Time().Before(in.ChangeSince)
		r.OfChange = (hasNewSpec(c.Object) || repinned) && !predatesChange(in, &r, c.Subject) && !in.NeedsRevision(&r)
	}
	return r
}

func (kustomization) Manages(in *check.Input) custom.Management {
	c := in.Custom
	r, ready := revisions(c, &source{}), c.Current("Ready")
	// A new spec is applied with no new revision, and status.observedGeneration moves when that has succeeded.
	_, newSpec := c.Stale(c.Observed)
	checking := ready.Reason == "HealthCheckFailed" || strings.EqualFold(c.Current("Healthy").Status, "Unknown")
	pending := r.Applied.ID != r.Attempted.ID || newSpec && !ready.True() && !checking || ready.Reason == dependencyNotReady
	m := custom.Management{Listed: inventory(c, pending), Rules: healthChecks(c), Exemption: ignored{}, Destination: destination(c)}
	if ready.True() {
		m.AppliedAt = ready.Changed.Time()
	}
	return m
}
