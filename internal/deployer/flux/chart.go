package flux

import (
	"cmp"
	"strings"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/pattern"
	"github.com/kubewait/kubewait/internal/verdict"
)

// chart is what a HelmRelease is made from: a HelmChart, an OCIRepository or an ExternalArtifact.
type chart struct {
	source
	// origin is the source that a HelmChart is built from.
	origin source
}

func readChart(v *deploy.View) (ch chart) {
	c := v.Custom
	ref := referenceIn(c.Root.Get("spec.chartRef"), c.Object.Namespace)
	if namespace, name, ok := strings.Cut(c.Status.Key("helmChart").Text(), "/"); ok && ref.Name == "" {
		ref = reference{"HelmChart", namespace, name}
	}
	ch.source = readSource(v, ref)
	origin := ch.originRef()
	// helm-controller has yet to make the HelmChart of a new HelmRelease.
	if ch.Object == nil && ch.access != lookup.Loading && !c.Status.Key("lastAttemptedRevision").Exists() {
		origin = referenceIn(c.Root.Get("spec.chart.spec.sourceRef"), c.Object.Namespace)
	}
	ch.origin = readSource(v, origin)
	return ch
}

// originRef names a HelmChart's source. Other kinds have none.
func (ch *chart) originRef() reference {
	if ch.ref.Kind != "HelmChart" {
		return reference{}
	}
	return reference{ch.Spec.Origin.Kind, ch.ref.Namespace, ch.Spec.Origin.Name}
}

// inRepository reports whether the chart is a folder of a source, so that it has that source's revisions.
func (ch *chart) inRepository() bool {
	return ch.origin.ref.Kind == "GitRepository" || ch.origin.ref.Kind == "Bucket"
}

// commit returns the repository revision that the chart was last built from, or "". Flux rebuilds a chart in git only
// for a new chart version, unless reconcileStrategy is Revision. So by default an edit with no new version is never
// deployed.
func (ch *chart) commit() string {
	if ch.inRepository() {
		return ch.Status.OriginRevision
	}
	return ch.Status.Artifact.Metadata.Commit
}

// revisionSource returns the source whose revisions reach the HelmRelease unchanged, or nil if there is none.
func (ch *chart) revisionSource() *source {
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

var versionOrDigest = pattern.Lazy(`^v?\d+\.\d+\.\d+|:`)

// isAttemptedBy reports whether helm-controller has started on the chart's artifact. The HelmRelease reports only the
// version in Chart.yaml. If the tag in a HelmRepository or the version of an ExternalArtifact differs from that
// version, this is never true, and the wait times out.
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
		ch.ref.Kind == "ExternalArtifact" && !versionOrDigest().MatchString(revision) // the status does not repeat free text
}

// behind says why the HelmRelease's status does not reflect the chart that it should have.
func (ch *chart) behind(c *custom.Resource) verdict.Verdict {
	generation, known := c.Status.Key("lastAttemptedGeneration").Int()
	var v verdict.Verdict
	switch {
	case ch.rebuilding():
		v = verdict.Pendingf(verdict.StaleStatus, "its chart %s is being fetched or built", ch.ref)
	case ch.hasFailed():
		v = verdict.Pendingf(verdict.StaleStatus, "its release still uses the previous chart")
	case !ch.isAttemptedBy(c):
		v = verdict.Pendingf(verdict.StaleStatus, "its chart %s has %s, which it has not started to apply; its last attempt was of %s",
			ch.ref, ch.version().Name, cmp.Or(change.NewRevision(c.Status.Key("lastAttemptedRevision").Text()).String(), "no chart"))
	case known && !c.IgnoreGeneration && generation < c.Object.Generation.N:
		v = verdict.Pendingf(verdict.StaleStatus, "its last attempt was of generation %d, and its spec is of generation %d", generation, c.Object.Generation.N)
	}
	return v
}

// faults returns a failure that is caused by the chart's spec, or by the commit that the chart is built from. An outage
// of the source is not a fault.
func (ch *chart) faults() []deploy.Fault {
	fault, failed := ch.fault()
	isBuilt := ch.inRepository() && ch.origin.version().ID != ""
	if !failed || ch.rebuilding() || !ch.specIsAtFault() && !isBuilt {
		return nil
	}
	wanted := ch.pinned()
	if ch.inRepository() {
		wanted = ch.commit()
	}
	fault.Of, fault.Version = change.OfVersion, change.VersionOf(change.NewRevision(wanted))
	return []deploy.Fault{fault}
}

// holds says what keeps a HelmRelease from getting a new chart. No such hold blocks NewImages, since new values can
// bring an image too.
func (ch *chart) holds(release *custom.Resource) []deploy.Hold {
	blocks := deploy.Fetching
	if release.Current("Ready").Reason == "SourceNotReady" || ch.hasFailed() && !ch.rebuilding() {
		blocks |= deploy.Applying
	}
	ofOrigin := blocks
	if ch.origin.specIsAtFault() && !ch.Spec.Suspend { // the chart was built from an earlier spec of its source
		ofOrigin |= deploy.Applying | deploy.Passing
	}
	return append(ch.origin.holds(release, "its chart's source", ofOrigin), ch.source.holds(release, "its chart", blocks)...)
}
