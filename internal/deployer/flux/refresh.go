package flux

import (
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/deploy"
)

// isReconciled reports whether source-controller answers a request to the source.
func (s *source) isReconciled() bool {
	return s.Object != nil && !s.Spec.Suspend && !s.hasNoArtifacts() && s.ref.Kind != "ExternalArtifact"
}

// hasOpenRequest reports whether the source has a request to reconcile that is not in status.lastHandledReconcileAt
// yet.
func (s *source) hasOpenRequest() bool {
	if !s.isReconciled() {
		return false
	}
	request := s.Object.Annotation(requestedAt)
	return request != "" && request != s.Status.Answered
}

// poller requests a fetch in the same way as `flux reconcile source`. Any new value of the annotation is a request.
func (s *source) poller(v *deploy.View) *deploy.Poller {
	if !s.isReconciled() {
		return nil
	}
	return &deploy.Poller{
		Kind: s.Kind, Object: s.Object, IsOpen: s.hasOpenRequest(),
		Annotations: map[string]string{requestedAt: v.Now.UTC().Format(time.RFC3339Nano)},
	}
}

// newest is the source's artifact, unless that is left over from before a fetch that has failed or is under way.
func (s *source) newest() deploy.Newest {
	ref := &s.Spec.Ref
	isFixed := ref.Semver == "" && (change.IsFixed(s.pinned()) || s.ref.Kind == "GitRepository" && ref.Tag != "")
	newest := deploy.Newest{CarriesChanges: !isFixed}
	if s.Object != nil && !s.hasFailed() && !s.busy() {
		newest.Revision = s.version().Revision
	}
	return newest
}

// withPoller adds the source to refresh in order to find a new chart. For a HelmChart that is the chart's own source. A
// HelmRepository of the type oci has no index to refresh, so there the HelmChart itself is refreshed.
func (ch *chart) withPoller(v *deploy.View, s deploy.State) deploy.State {
	s.Poller = ch.origin.poller(v)
	if ch.ref.Kind != "HelmChart" && ch.origin.Object == nil || ch.origin.hasNoArtifacts() {
		s.Poller = ch.poller(v)
	}
	switch {
	case ch.inRepository():
		s.Newest = ch.origin.newest()
	case !ch.rebuilding() && !ch.origin.hasFailed():
		s.Newest.Revision = ch.newest().Revision
	}
	return s
}
