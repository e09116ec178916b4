// Package flux judges Flux's kinds. It is checked against kustomize.toolkit.fluxcd.io/v1, helm.toolkit.fluxcd.io/v2 and
// source.toolkit.fluxcd.io/v1: the API types and reconcilers of kustomize-controller 186fb3b, helm-controller 0f61a86,
// source-controller 39b711b1, image-reflector-controller debe2aa and notification-controller 2e46958.
package flux

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Kinds returns Flux's kinds.
func Kinds() check.Kinds {
	reconciled := custom.Rule{
		Ready:   custom.Tests{custom.Has("Ready")},
		Unless:  custom.Tests{custom.Has("Reconciling"), custom.Has("ArtifactOutdated")},
		Stale:   custom.Tests{unanswered, ofEarlierSpec("Ready"), ofEarlierSpec("Stalled")},
		Manages: custom.Nothing,
	}
	fetched := check.GitOpsKind(reconciled, source{})
	fetched.Listed = check.OnlyExplains
	// kustomize-controller can refuse a spec as Stalled and leave status.observedGeneration as it was.
	applied, helmRepository := reconciled, reconciled
	applied.Stale = custom.Tests{unanswered, ofEarlierSpec("Ready")}
	helmRepository.Static = custom.Tests{custom.Field("spec.type", "oci")} // it is only data, and is not reconciled
	return check.Kinds{
		"kustomize.toolkit.fluxcd.io Kustomization":                             check.GitOpsKind(applied, kustomization{}),
		"helm.toolkit.fluxcd.io HelmRelease":                                    check.GitOpsKind(reconciled, helmRelease{}),
		"source.toolkit.fluxcd.io GitRepository OCIRepository HelmChart Bucket": fetched,

		"source.toolkit.fluxcd.io HelmRepository": check.CustomKind(helmRepository),
		"source.toolkit.fluxcd.io *":              check.CustomKind(reconciled),
		"image.toolkit.fluxcd.io *":               check.CustomKind(reconciled),
		"notification.toolkit.fluxcd.io Receiver": check.CustomKind(reconciled),
		// From v1beta3 on, these two are only data.
		"notification.toolkit.fluxcd.io Alert Provider": check.CustomKind(custom.Rule{
			Static: custom.Tests{custom.Not(custom.Field("status.conditions"))}, Ready: reconciled.Ready, Manages: custom.Nothing,
		}),
	}
}

// unanswered tests that a request to reconcile has not been copied to the status yet. A suspended object answers none.
func unanswered(c *custom.Resource) (string, bool) {
	const annotation, path = "reconcile.fluxcd.io/requestedAt", "status.lastHandledReconcileAt"
	request := c.Object.Annotation(annotation)
	return fmt.Sprintf("its annotation %s is %q, and %s has not answered it", annotation, verdict.Brief(request), path),
		request != "" && request != c.Root.Get(path).Text() && !c.Root.Get("spec.suspend").True()
}

// ofEarlierSpec tests that a condition is True beside a status.observedGeneration that lags. When the spec changes during
// an upgrade, helm-controller ends that upgrade by writing its conditions with the new generation.
func ofEarlierSpec(conditionType string) custom.Test {
	return func(c *custom.Resource) (string, bool) {
		lag, stale := c.Stale(c.Observed)
		return lag.Message, stale && c.Conditions.Get(conditionType).True()
	}
}

// failure reads a failed reconciliation from the first of these conditions that is False.
func failure(c *custom.Resource, conditionTypes ...string) verdict.Verdict {
	for _, kind := range conditionTypes {
		// A dependency that is not ready is waited for, and is no fault of this revision.
		if cond := c.Current(kind); cond.False() && cond.Reason != "DependencyNotReady" && !strings.HasPrefix(cond.Reason, "Progressing") {
			v := verdict.Pendingf(verdict.Fault(cmp.Or(cond.Reason, "ReconciliationFailed")), "%s", verdict.Cut(cmp.Or(cond.Message, cond.String()), 1000))
			if c.Current("Stalled").True() {
				v.State = verdict.Failed
			}
			return v
		}
	}
	if stalled := c.Current("Stalled"); stalled.True() {
		return verdict.Failedf(verdict.Fault(cmp.Or(stalled.Reason, "Stalled")), "%s", verdict.Cut(cmp.Or(stalled.Message, stalled.String()), 1000))
	}
	return verdict.Verdict{}
}

// inventory reads status.inventory. It skips an entry that is malformed.
func inventory(c *custom.Resource, pending bool) (listed []custom.Managed) {
	for _, entry := range c.Status.Get("inventory.entries").List() {
		if m, ok := parseInventoryEntry(entry.Key("id").Text(), entry.Key("v").Text()); ok {
			m.Pending = pending
			listed = append(listed, m)
		}
	}
	return listed
}

// parseInventoryEntry reads NAMESPACE_NAME_GROUP_KIND. Only the name can hold an underscore.
func parseInventoryEntry(id, version string) (m custom.Managed, ok bool) {
	parts := strings.Split(id, "_")
	n := len(parts)
	if n < 4 {
		return m, false
	}
	m.Namespace, m.Name = parts[0], strings.Join(parts[1:n-2], "_")
	m.Kind = kinds.Ref{APIVersion: strings.TrimPrefix(parts[n-2]+"/"+cmp.Or(version, "v1"), "/"), Kind: parts[n-1]}
	return m, m.Name != "" && m.Kind.Kind != ""
}

// source is a kind that fetches an artifact.
type source struct{}

// Report takes a failure to be a revision's only if the spec pins that revision. A fetch that fails cannot say what it
// would have found.
func (source) Report(in *check.Input) (r change.Report) {
	c := in.Custom
	artifact, ref := c.Status.Key("artifact"), c.Root.Get("spec.ref")
	r.Applied = change.VersionOf(change.NewRevision(
		artifact.Key("revision").Text(), artifact.Key("metadata").Key("org.opencontainers.image.revision").Text(),
		c.Status.Key("observedSourceArtifactRevision").Text(),
	))
	r.Attempted = r.Applied
	// In Flux's order of precedence, a digest or a commit comes first, then a name, then a range, then a tag.
	pinned := cmp.Or(ref.Key("digest").Text(), ref.Key("commit").Text(), strings.TrimPrefix(ref.Key("name").Text(), "refs/tags/"),
		ref.Key("semver").Text(), ref.Key("tag").Text(), c.Root.Get("spec.version").Text())
	if v := failure(c, "Ready"); v.Reason.IsSet() && pinned != "" {
		r.Attempted, r.Failure = change.VersionOf(change.NewRevision(pinned)), v
	}
	return r
}

func (source) Manages(*check.Input) custom.Management { return custom.Management{} }
