package flux

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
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
	ch.source = readSource(in, ref, lookup.Purpose{Followed: true, Optional: !in.Follow})
	origin := ch.originRef()
	// helm-controller has yet to make the HelmChart of a new HelmRelease.
	if ch.Object == nil && ch.access != lookup.Loading && !c.Status.Key("lastAttemptedRevision").Exists() {
		origin = referenceIn(c.Root.Get("spec.chart.spec.sourceRef"), c.Object.Namespace)
	}
	ch.origin = readSource(in, origin, whenReadable)
	return ch
}

// originRef names a HelmChart's source. Other kinds have none.
func (ch *chart) originRef() reference {
	if ch.ref.Kind != "HelmChart" {
		return reference{}
	}
	return reference{ch.Spec.Origin.Kind, ch.ref.Namespace, ch.Spec.Origin.Name}
}

// hasEarlierError reports whether a HelmChart in an inventory has failed on another commit than it is to be built from.
func hasEarlierError(in *check.Input, s source) bool {
	ch := chart{source: s}
	ch.origin = readSource(in, ch.originRef(), whenReadable)
	inherits := in.ExpectRevision.IsSet() && ch.inRepository() && ch.origin.feed(change.ExpectedRevision{}).Place.SameAs(in.Source)
	return ch.origin.access == lookup.Loading || ch.rebuilding() || inherits && !change.NewRevision(ch.commit()).Is(in.ExpectRevision)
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

// build is a chart's artifact, and a HelmRelease's spec and the digest of its values, as they were while the chart had the
// expected commit.
type build struct {
	commit, artifact, values string
	generation               object.Generation
}

// commitOf returns the chart's commit. That stays the expected one through later commits that change nothing else of
// the build.
func (b *build) commitOf(in *check.Input, ch *chart) string {
	now := build{ch.commit(), ch.Status.Artifact.Revision, in.Custom.Status.Key("lastAttemptedConfigDigest").Text(), in.Object.Generation}
	if commit := change.NewRevision(now.commit); commit.Is(in.ExpectRevision) {
		*b = now
	} else if !commit.Reverts(in.ExpectRevision) && b.commit != "" && *b == (build{b.commit, now.artifact, now.values, now.generation}) {
		return b.commit
	}
	return now.commit
}

// originIsAtFault reports whether the chart is of an earlier spec of its source, since the present one cannot be fetched.
func (ch *chart) originIsAtFault(in *check.Input) bool {
	return !ch.Spec.Suspend && ch.origin.holdsBack(in)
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

var versionOrDigest = regexp.MustCompile(`^v?\d+\.\d+\.\d+|:`)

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
		ch.ref.Kind == "ExternalArtifact" && !versionOrDigest.MatchString(revision) // the status does not repeat free text
}

// behind says why the HelmRelease's status is not of the chart that it is to have.
func (ch *chart) behind(in *check.Input) verdict.Verdict {
	c := in.Custom
	generation, known := c.Status.Key("lastAttemptedGeneration").Int()
	var v verdict.Verdict
	switch {
	case ch.rebuilding():
		v = verdict.Pendingf(verdict.StaleStatus, "its chart %s is being fetched or built", ch.ref)
	case ch.failure().Reason.IsSet() || ch.originIsAtFault(in):
		v = verdict.Pendingf(verdict.StaleStatus, "its release is of the last chart that could be had")
	case !ch.isAttemptedBy(c):
		v = verdict.Pendingf(verdict.StaleStatus, "its chart %s has %s, which it has not begun on; its last attempt was of %s",
			ch.ref, ch.version().Name, cmp.Or(change.NewRevision(c.Status.Key("lastAttemptedRevision").Text()).String(), "no chart"))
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
