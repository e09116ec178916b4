package flux

import (
	"strings"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/verdict"
)

// chart is what a HelmRelease is made from: a HelmChart, an OCIRepository or an ExternalArtifact.
type chart struct {
	source
	// origin is the source that a HelmChart is built from.
	origin source
}

func readChart(in *check.Input) (ch chart) {
	c := in.Custom
	ref := referenceIn(c.Root.Get("spec.chartRef"), c.Object.Namespace)
	if namespace, name, ok := strings.Cut(c.Status.Key("helmChart").Text(), "/"); ok && ref.Name == "" {
		ref = reference{"HelmChart", namespace, name}
	}
	ch.source = readSource(in, ref, check.Purpose{Followed: true, Optional: !in.Follow})
	origin := ch.Spec.Origin
	if origin.Namespace = ref.Namespace; ref.Kind != "HelmChart" {
		origin = reference{}
	}
	// helm-controller has yet to make the HelmChart of a new HelmRelease.
	if ch.Object == nil && ch.access != check.Loading && !c.Status.Key("lastAttemptedRevision").Exists() {
		origin = referenceIn(c.Root.Get("spec.chart.spec.sourceRef"), c.Object.Namespace)
	}
	ch.origin = readSource(in, origin, whenReadable)
	return ch
}

// inRepository reports whether the chart is a folder of a source, so that it has that source's revisions.
func (ch *chart) inRepository() bool {
	return ch.origin.ref.Kind == "GitRepository" || ch.origin.ref.Kind == "Bucket"
}

// commit is the revision of the repository that the chart was last built from, or "".
func (ch *chart) commit() string {
	if ch.inRepository() {
		return ch.Status.OriginRevision
	}
	return ch.Status.Artifact.Metadata.Commit
}

// feed returns the source whose revisions reach the HelmRelease as they are, or nil if there is none.
func (ch *chart) feed() *source {
	switch {
	case ch.inRepository():
		return &ch.origin
	case ch.Object != nil && ch.ref.Kind != "HelmChart":
		return &ch.source
	}
	return nil
}

// rebuilding reports whether the chart's artifact, or its error, is about to be replaced.
func (ch *chart) rebuilding() bool {
	latest := ch.origin.Status.Artifact.Revision
	return ch.busy() || ch.Object != nil && !ch.Spec.Suspend && (ch.origin.busy() && hasNewSpec(ch.origin.Object) ||
		latest != "" && !ch.origin.hasNoArtifacts() && ch.Status.OriginRevision != "" && latest != ch.Status.OriginRevision)
}

// isAttemptedBy reports whether helm-controller has begun on the chart's artifact.
func (ch *chart) isAttemptedBy(c *custom.Resource) bool {
	revision := ch.Status.Artifact.Revision
	if revision == "" {
		return true
	}
	if digest := c.Status.Key("lastAttemptedRevisionDigest").Text(); digest != "" && ch.ref.Kind != "HelmChart" {
		return strings.HasSuffix(revision, digest[strings.LastIndex(digest, "@")+1:])
	}
	// A registry's tag may lack the v or the build that the chart's own version has.
	attempted := strings.TrimPrefix(c.Status.Key("lastAttemptedRevision").Text(), "v")
	rest, ok := strings.CutPrefix(attempted, strings.TrimPrefix(revision, "v"))
	return ok && (rest == "" || rest[0] == '+' && !ch.inRepository()) ||
		ch.ref.Kind == "ExternalArtifact" && !strings.Contains(revision, ":") // its revision is free text, which the status does not repeat
}

// behind says why the HelmRelease's status is not of the chart that it is to have.
func (ch *chart) behind(c *custom.Resource) verdict.Verdict {
	generation, known := c.Status.Key("lastAttemptedGeneration").Int()
	var v verdict.Verdict
	switch {
	case ch.rebuilding():
		v = verdict.Pendingf(verdict.StaleStatus, "its chart %s is being fetched or built", ch.ref)
	case ch.failure().Reason.IsSet():
		v = verdict.Pendingf(verdict.StaleStatus, "its release is of the last chart that could be had")
	case !ch.isAttemptedBy(c):
		v = verdict.Pendingf(verdict.StaleStatus, "its chart %s has %s, which it has not begun on", ch.ref, ch.version().Name)
	case known && !c.IgnoreGeneration && generation < c.Object.Generation.N:
		v = verdict.Pendingf(verdict.StaleStatus, "its last attempt was of generation %d, and its spec is of generation %d", generation, c.Object.Generation.N)
	}
	return v
}

// withFailure adds a chart's own failure to its HelmRelease's report. An outage is only a stuck state.
func (ch *chart) withFailure(in *check.Input, r change.Report) change.Report {
	v := ch.failure()
	if !v.Reason.IsSet() || ch.rebuilding() {
		return r
	}
	if r.Stuck = ch.origin.stuck(in, "its chart's source"); r.Stuck.Reason != verdict.SourceNotReady {
		r.Stuck = ch.stuck(in, "its chart")
	}
	if !ch.specIsAtFault() && (!ch.inRepository() || ch.origin.version().ID == "") {
		return r
	}
	wanted := change.NewRevision(ch.pinned())
	if ch.inRepository() {
		wanted = change.NewRevision(ch.commit())
	}
	v.Message = "its chart " + ch.ref.String() + " is not ready: " + v.Message
	r.Attempted, r.Failure = change.VersionOf(wanted), ch.retriedIfIndexed(v)
	r.OfChange = !predatesChange(in, &r, ch.Subject) && !in.NeedsRevision(&r)
	return r
}
