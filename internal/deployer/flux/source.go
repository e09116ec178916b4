package flux

import (
	"cmp"
	"strings"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// source is an object that fetches or builds an artifact. Its Object is nil if it has not been read, or is not there.
type source struct {
	condition.Subject
	ref    reference
	access lookup.Access
	sourceFields
}

// sourceFields are those of all the kinds of source.
type sourceFields struct {
	Spec struct {
		URL     string `json:"url"`
		Type    string `json:"type"`
		Suspend bool   `json:"suspend"`
		Ref     struct {
			Branch string `json:"branch"`
			Tag    string `json:"tag"`
			Semver string `json:"semver"`
			Name   string `json:"name"`
			Commit string `json:"commit"`
			Digest string `json:"digest"`
		} `json:"ref"`
		// Version and Origin are a HelmChart's.
		Version string    `json:"version"`
		Origin  reference `json:"sourceRef"`
	} `json:"spec"`
	Status struct {
		Artifact struct {
			Revision string           `json:"revision"`
			Stored   object.Timestamp `json:"lastUpdateTime"`
			Metadata struct {
				Commit string `json:"org.opencontainers.image.revision"`
			} `json:"metadata"`
		} `json:"artifact"`
		OriginRevision string `json:"observedSourceArtifactRevision"`
		Answered       string `json:"lastHandledReconcileAt"`
	} `json:"status"`
}

func sourceOf(s condition.Subject, ref reference, access lookup.Access) source {
	found := source{Subject: s, ref: ref, access: access}
	if s.Object != nil {
		fields, _ := object.As[sourceFields](s.Object) // one of another form has no artifact
		found.sourceFields = *fields
	}
	return found
}

// whenReadable is the purpose of a source that is done without if the role does not allow it.
var whenReadable = lookup.Purpose{Optional: true, Followed: true}

func readSource(in *check.Input, ref reference, why lookup.Purpose) source {
	s, access := find(in, "source.toolkit.fluxcd.io", ref, why)
	return sourceOf(s, ref, access)
}

// pinned is what the spec asks for other than a branch, in Flux's order of precedence.
func (s *source) pinned() string {
	ref := &s.Spec.Ref
	name := strings.TrimPrefix(ref.Name, "refs/tags/")
	return cmp.Or(ref.Digest, ref.Commit, name, ref.Semver, ref.Tag, s.Spec.Version)
}

// feed describes the source for an object that it feeds.
func (s *source) feed(expected change.ExpectedRevision) change.Source {
	feed := change.Source{
		Place:    change.Place{Object: s.ref.Kind + " " + s.ref.Namespace + "/" + s.ref.Name, Repository: change.RepositoryOf(s.Spec.URL)},
		Revision: s.version().Revision, Label: s.ref.String(),
	}
	byDefault := map[string]string{"GitRepository": "master", "OCIRepository": "latest"}[s.ref.Kind]
	feed.Place.Ref = cmp.Or(strings.TrimPrefix(s.pinned(), "refs/heads/"), s.Spec.Ref.Branch, byDefault)
	if feed.Revision.Is(expected) {
		feed.Since = s.Status.Artifact.Stored.Time()
	}
	return feed
}

// version is that of the artifact. It also goes by the commit that the artifact was built from.
func (s *source) version() change.Version {
	artifact := &s.Status.Artifact
	return change.VersionOf(change.NewRevision(artifact.Revision, artifact.Metadata.Commit, s.Status.OriginRevision))
}

// hasNoArtifacts reports whether this is a HelmRepository for OCI, which is only data.
func (s *source) hasNoArtifacts() bool { return s.Spec.Type == "oci" }

// failure is the error of its last reconciliation.
func (s *source) failure() verdict.Verdict {
	if s.Object == nil || s.Spec.Suspend || s.hasNoArtifacts() {
		return verdict.Verdict{}
	}
	return failure(s.Subject, "Ready")
}

// specIsAtFault reports whether a failure is that of a spec that has never worked. Otherwise it is an outage.
func (s *source) specIsAtFault() bool {
	v := s.failure()
	return v.State == verdict.Failed || v.Reason.IsSet() && hasNewSpec(s.Object)
}

// holdsBack reports whether what is made from the artifact cannot be current, since the source's present spec has never
// worked. Under expect-image alone, the pods show whether the change is live.
func (s *source) holdsBack(in *check.Input) bool { return s.specIsAtFault() && !in.ExpectsOnlyImages() }

// busy reports whether source-controller has work to do that may replace the artifact.
func (s *source) busy() bool {
	if s.Object == nil || s.Spec.Suspend || s.hasNoArtifacts() {
		return false
	}
	if request := s.Object.Annotation(requestedAt); request != "" && request != s.Status.Answered && s.ref.Kind != "ExternalArtifact" {
		return true
	}
	// The conditions are written a moment before the artifact, and a HelmChart's name the version that it is about to have.
	ready := s.Current("Ready")
	_, built, isChart := strings.Cut(ready.Message, " chart with version '")
	return !s.failure().Reason.IsSet() &&
		(!ready.True() || hasNewSpec(s.Object) || isChart && !strings.HasPrefix(built, s.Status.Artifact.Revision+"'"))
}

// stuck is the state of an object that needs a new artifact from this source, and will not get one.
func (s *source) stuck(in *check.Input, role string) verdict.Verdict {
	subject := role + " " + s.ref.String()
	switch v := s.failure(); {
	case s.access == lookup.Known && s.Object == nil && in.Custom.Current("Ready").False():
		return verdict.Pendingf(verdict.SourceNotReady, "%s does not exist in namespace %s", subject, s.ref.Namespace)
	case s.Spec.Suspend:
		return suspended(subject)
	case v.Reason.IsSet():
		return verdict.Pendingf(verdict.SourceNotReady, "%s is not ready: %s", subject, v.Message)
	}
	return verdict.Verdict{}
}

// retriedIfIndexed takes a HelmChart's failure for one that may clear, where it is that of a Helm repository whose
// index may be older than the chart.
func (s *source) retriedIfIndexed(v verdict.Verdict) verdict.Verdict {
	if s.Spec.Origin.Kind == "HelmRepository" {
		v.State, v.Advice = verdict.Pending, "if the chart has just been published, run flux reconcile source helm before the wait"
	}
	return v
}

// fetcher is the deployer of the sources' own kinds.
type fetcher struct{}

// Report takes a failure to be a revision's only if the spec pins that revision. A fetch that fails cannot say what it
// would have found.
func (fetcher) Report(in *check.Input) (r change.Report) {
	s := sourceOf(in.Subject, reference{in.Kind.Kind, in.Key.Namespace, in.Key.Name}, lookup.Known)
	r.Applied, r.Suspended = s.version(), s.Spec.Suspend
	r.Attempted = r.Applied
	v := s.failure()
	switch {
	case s.Spec.Suspend:
		r.Stuck = suspended("it")
	case v.Reason.IsSet() && in.Managed && s.ref.Kind == "HelmChart" && hasEarlierError(in, s):
		r.Behind = verdict.Pendingf(verdict.StaleStatus, "it is to be built again; its last build has failed: %s", v.Message)
	case v.Reason.IsSet():
		r.Stuck = verdict.Pendingf(verdict.SourceNotReady, "%s", v.Message)
		if r.OfChange = in.Managed && s.specIsAtFault() && !predatesChange(in, &r, s.Subject); r.OfChange || s.pinned() != "" {
			r.Attempted, r.Failure = change.VersionOf(change.NewRevision(s.pinned())), s.retriedIfIndexed(v)
		}
	}
	return r
}

func (fetcher) Manages(*check.Input) custom.Management { return custom.Management{} }
