package flux

import (
	"cmp"
	"strings"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/kinds"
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

// sourceFields are the fields that kubewait reads from any kind of source.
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
				Commit     string `json:"org.opencontainers.image.revision"`
				Repository string `json:"org.opencontainers.image.source"`
			} `json:"metadata"`
		} `json:"artifact"`
		OriginRevision string `json:"observedSourceArtifactRevision"`
		Answered       string `json:"lastHandledReconcileAt"`
	} `json:"status"`
}

func sourceOf(s condition.Subject, ref reference, access lookup.Access) source {
	found := source{Subject: s, ref: ref, access: access}
	if s.Object != nil {
		fields, _ := object.As[sourceFields](s.Object) // a malformed object has no artifact
		found.sourceFields = *fields
	}
	return found
}

func readSource(v *deploy.View, ref reference) source {
	kind := kinds.Ref{Kind: ref.Kind + ".source.toolkit.fluxcd.io"}
	s, access := v.Get(object.Ref{Kind: kind, Key: ref.key()}, lookup.Purpose{Followed: true, Optional: !v.Follow})
	return sourceOf(s, ref, access)
}

// pinned is what the spec asks for other than a branch, in Flux's order of precedence.
func (s *source) pinned() string {
	ref := &s.Spec.Ref
	name := strings.TrimPrefix(ref.Name, "refs/tags/")
	return cmp.Or(ref.Digest, ref.Commit, name, ref.Semver, ref.Tag, s.Spec.Version)
}

// feed describes the source for an object that has taken these revisions from it.
func (s *source) feed(taken change.Revision) deploy.Source {
	byDefault := map[string]string{"GitRepository": "master", "OCIRepository": "latest"}[s.ref.Kind]
	place := change.Place{
		Object: s.ref.Kind + " " + s.ref.Namespace + "/" + s.ref.Name, Repository: change.RepositoryOf(s.Spec.URL),
		Ref: cmp.Or(strings.TrimPrefix(s.pinned(), "refs/heads/"), s.Spec.Ref.Branch, byDefault),
	}
	return deploy.Source{
		Place: place, Label: s.ref.String(), Revision: s.version().Revision, Since: s.Status.Artifact.Stored.Time(),
		Taken: taken, Follows: s.follows(),
	}
}

// follows returns the value of deploy.Source.Follows.
func (s *source) follows() string {
	ref, built := &s.Spec.Ref, &s.Status.Artifact.Metadata
	isGit := s.ref.Kind == "GitRepository"
	switch repository := change.RepositoryOf(built.Repository); {
	case s.access != lookup.Known || s.ref.Kind == "ExternalArtifact" && !strings.Contains(repository, "/"):
		return deploy.AnyRepository
	case ref.Semver == "" && change.IsFixed(s.pinned()) || isGit && ref.Tag != "":
		return ""
	case isGit:
		return change.RepositoryOf(s.Spec.URL)
	case built.Commit == "":
		return ""
	case strings.Contains(repository, "/"):
		return repository
	}
	return deploy.AnyRepository
}

// version returns the artifact's version, which also matches the commit that the artifact was built from.
func (s *source) version() change.Version {
	artifact := &s.Status.Artifact
	return change.VersionOf(change.NewRevision(artifact.Revision, artifact.Metadata.Commit, s.Status.OriginRevision))
}

// hasNoArtifacts reports whether this is a HelmRepository for OCI, which is only data.
func (s *source) hasNoArtifacts() bool { return s.Spec.Type == "oci" }

// fault returns the error of the source's last reconciliation.
func (s *source) fault() (fault deploy.Fault, failed bool) {
	if s.Object == nil || s.Spec.Suspend || s.hasNoArtifacts() {
		return fault, false
	}
	fault, failed = faultOf(s.Subject, "Ready")
	// Flux calls a missing chart version stalled, but the repository's index may only be out of date.
	if s.Spec.Origin.Kind == "HelmRepository" {
		fault.GaveUp, fault.Advice = false, "if the chart has just been published, the index has to be read again, which refresh asks for"
	}
	return fault, failed
}

func (s *source) hasFailed() bool {
	_, failed := s.fault()
	return failed
}

// specIsAtFault reports whether the source has failed on a spec that is stalled or has never worked. Any other failure
// is an outage.
func (s *source) specIsAtFault() bool {
	return s.hasFailed() && (s.Current("Stalled").True() || hasNewSpec(s.Object))
}

// specFaults reports a bad spec of the source as a fault of the object that uses the source.
func (s *source) specFaults(role string) []deploy.Fault {
	fault, _ := s.fault()
	if !s.specIsAtFault() || s.busy() {
		return nil
	}
	fault.Reason, fault.Message, fault.Unapplied = verdict.SourceNotReady, role+" "+s.ref.String()+" is not ready: "+fault.Message, true
	fault.GaveUp = false // a tag may be pushed a moment after the commit that names it
	return []deploy.Fault{fault}
}

// busy reports whether source-controller has work to do that may replace the artifact.
func (s *source) busy() bool {
	if s.Object == nil || s.Spec.Suspend || s.hasNoArtifacts() {
		return false
	}
	if s.hasOpenRequest() {
		return true
	}
	// The conditions are written a moment before status.artifact. A HelmChart's Ready message names the version that
	// the artifact is about to have.
	ready := s.Current("Ready")
	_, built, isChart := strings.Cut(ready.Message, " chart with version '")
	return !s.hasFailed() &&
		(!ready.True() || hasNewSpec(s.Object) || isChart && !strings.HasPrefix(built, s.Status.Artifact.Revision+"'"))
}

// holds says why the source cannot give a new artifact to fed, the object that uses it. The holds block the given
// steps.
func (s *source) holds(fed *custom.Resource, role string, blocks deploy.Steps) []deploy.Hold {
	subject := role + " " + s.ref.String()
	switch fault, failed := s.fault(); {
	case s.access == lookup.Known && s.Object == nil && fed.Current("Ready").False():
		return []deploy.Hold{deploy.Stuck(verdict.SourceNotReady, blocks, subject+" does not exist in namespace "+s.ref.Namespace, "")}
	case s.Spec.Suspend:
		return []deploy.Hold{suspended(subject, blocks)}
	case failed:
		return []deploy.Hold{deploy.Stuck(verdict.SourceNotReady, blocks, subject+" is not ready: "+fault.Message, "")}
	}
	return nil
}

// readSourceItself reads a source that is judged in its own right. A failed fetch cannot say what it would have found,
// so the fault names a revision only if the spec pins one.
func readSourceItself(v *deploy.View) deploy.State {
	ch := chart{source: sourceOf(v.Subject, reference{v.Kind.Kind, v.Namespace, v.Name}, lookup.Known)}
	if v.ReadsObject {
		ch.origin = readSource(v, ch.originRef())
	}
	s := ch.withPoller(v, baseState(v))
	s.Newest.CarriesChanges = true // a wait on a source is for what the source fetches
	s.Applied, s.Attempted = ch.version(), ch.version()
	if ch.inRepository() {
		s.Sources, s.Offered = []deploy.Source{ch.origin.feed(change.NewRevision(ch.commit()))}, ch.origin.version().Revision
	}
	switch fault, failed := ch.fault(); {
	case v.ReadsObject && ch.origin.access == lookup.Loading:
		s.Stale = lookup.Reading("source")
	case failed && ch.rebuilding():
		s.Stale = verdict.Pendingf(verdict.StaleStatus, "it will be fetched or built again; its last attempt failed: %s", fault.Message)
	case failed:
		s.Holds = append(s.Holds, deploy.Stuck(verdict.SourceNotReady, deploy.Fetching|deploy.Applying, fault.Message, ""))
		s.Faults = ch.faults()
	}
	return withPresentFaults(v.Custom, s, laggingConditions())
}
