// Package flux judges Flux's kinds. It is checked against kustomize.toolkit.fluxcd.io/v1, helm.toolkit.fluxcd.io/v2 and
// source.toolkit.fluxcd.io/v1: the API types and reconcilers of kustomize-controller 186fb3b, helm-controller 0f61a86,
// source-controller 39b711b1, image-reflector-controller debe2aa and notification-controller 2e46958.
package flux

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

const (
	requestedAt        = "reconcile.fluxcd.io/requestedAt"
	dependencyNotReady = "DependencyNotReady"
)

// Kinds returns Flux's kinds.
func Kinds() check.Kinds {
	reconciled := custom.Rule{
		Ready:   custom.Tests{inOwnWords("Ready")},
		Unless:  custom.Tests{inOwnWords("Reconciling"), inOwnWords("ArtifactOutdated")},
		Stale:   custom.Tests{unanswered, ofEarlierSpec("Ready"), ofEarlierSpec("Stalled")},
		Manages: custom.Nothing,
	}
	// kustomize-controller can refuse a spec as Stalled and leave status.observedGeneration as it was.
	applied, helmRepository := reconciled, reconciled
	applied.Stale = custom.Tests{unanswered, ofEarlierSpec("Ready")}
	helmRepository.Static = custom.Tests{custom.Field("spec.type", "oci")} // it is only data, and is not reconciled
	fetched, index := check.GitOpsKind(reconciled, fetcher{}, "fetched"), check.GitOpsKind(helmRepository, fetcher{}, "")
	fetched.Listed, index.Listed, index.ReportsRevision = check.ReadyIfThere, check.ReadyIfThere, false
	kustomizationKind, releaseKind := check.GitOpsKind(applied, kustomization{}, "applied"), check.GitOpsKind(reconciled, helmRelease{}, "deployed")
	kustomizationKind.Dependencies, kustomizationKind.Remains = dependencies, remains
	releaseKind.Dependencies, releaseKind.Remains = dependencies, remainsOfRelease
	return check.Kinds{
		"kustomize.toolkit.fluxcd.io Kustomization": kustomizationKind,
		"helm.toolkit.fluxcd.io HelmRelease":        releaseKind,

		"source.toolkit.fluxcd.io GitRepository OCIRepository HelmChart Bucket ExternalArtifact": fetched,

		"source.toolkit.fluxcd.io HelmRepository": index,
		"image.toolkit.fluxcd.io *":               check.CustomKind(reconciled),
		"notification.toolkit.fluxcd.io Receiver": check.CustomKind(reconciled),
		// From v1beta3 on, these two are only data.
		"notification.toolkit.fluxcd.io Alert Provider": check.CustomKind(custom.Rule{
			Static: custom.Tests{custom.Not(custom.Field("status.conditions"))}, Ready: reconciled.Ready, Manages: custom.Nothing,
		}),
	}
}

// inOwnWords tests that a condition is True, and says what the controller is doing. Between two tries that is the error.
func inOwnWords(conditionType string) custom.Test {
	return func(c *custom.Resource) (string, bool) {
		seen, holds := custom.Has(conditionType)(c)
		switch cond, ready := c.Current(conditionType), c.Current("Ready"); {
		case cond.Type == "":
		case isError(ready):
			seen = "it is not ready: " + ready.Why()
		case cond.Message != "":
			seen, _, _ = strings.Cut(strings.Replace(cond.Said(), " for revision ", " for ", 1), " with a timeout")
			seen = "Flux says: " + seen
		}
		return seen, holds
	}
}

// unanswered tests that a request to reconcile has not been copied to the status yet. A suspended object answers none,
// nor does one that Flux does not reconcile.
func unanswered(c *custom.Resource) (string, bool) {
	request := c.Object.Annotation(requestedAt)
	answers := !c.Root.Get("spec.suspend").True() && c.Root.Get("spec.type").Text() != "oci" && c.Kind.Kind != "ExternalArtifact"
	return "it has been asked to reconcile, and has not done so yet",
		request != "" && request != c.Status.Key("lastHandledReconcileAt").Text() && answers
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
func failure(s condition.Subject, conditionTypes ...string) verdict.Verdict {
	var v verdict.Verdict
	stalled := s.Current("Stalled")
	cond := stalled
	if i := slices.IndexFunc(conditionTypes, func(kind string) bool { return isError(s.Current(kind)) }); i >= 0 {
		cond = s.Current(conditionTypes[i])
	} else if !stalled.True() {
		return v
	}
	v.Reason = verdict.Fault(cmp.Or(cond.Reason, "ReconciliationFailed"))
	v.Message = cmp.Or(cond.Said(), cond.String())
	if stalled.True() {
		v.State = verdict.Failed
	}
	return v
}

// isError leaves out the reasons for which a condition is False while nothing has gone wrong with this revision.
func isError(c object.Condition) bool {
	return c.False() && c.Reason != dependencyNotReady && c.Reason != "HealthCheckCanceled" && !strings.HasPrefix(c.Reason, "Progressing")
}

// hasNewSpec reports whether the present spec has never worked. Flux's controllers do not move status.observedGeneration
// on an error that they retry.
func hasNewSpec(o *object.Object) bool { return o.Status().Observed.Behind(o.Generation) }

// predatesChange reports whether an object's Ready condition was written before the expected revision was fetched. A
// child is told when that was, and a target has it in its own report.
func predatesChange(in *check.Input, r *change.Report, s condition.Subject) bool {
	return s.Current("Ready").Changed.Time().Before(cmp.Or(in.ChangeSince, r.SourceOf(in.ExpectRevision).Since))
}

// suspended is the stuck state of an object with spec.suspend, or of one that waits for such an object.
func suspended(subject string) verdict.Verdict {
	return verdict.Pendingf(verdict.SuspendedOnPath, "%s is suspended", subject).WithAdvice("flux resume lets it go on")
}

// reference is how one of Flux's objects names another.
type reference struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

// referenceIn reads a reference, whose namespace is that of the object by default.
func referenceIn(field object.Value, namespace string) reference {
	return reference{field.Key("kind").Text(), cmp.Or(field.Key("namespace").Text(), namespace), field.Key("name").Text()}
}

func (r reference) String() string { return strings.ToLower(r.Kind) + "/" + r.Name }

// find reads the object that a reference names. One that exclude leaves out is Denied.
func find(in *check.Input, group string, ref reference, why lookup.Purpose) (condition.Subject, lookup.Access) {
	if in.Local || !check.ValidName(object.Key{Namespace: ref.Namespace, Name: ref.Name}) {
		return condition.Subject{}, lookup.Denied
	}
	kind, access := in.Related.Resolve(kinds.Ref{Kind: ref.Kind + "." + group})
	if access != lookup.Known {
		return condition.Subject{}, access
	}
	if in.Excludes(kind, ref.Name, in.Catalog) {
		return condition.Subject{}, lookup.Denied
	}
	found, access := in.Related.Find(lookup.Query{Kind: kind, Namespace: ref.Namespace, Name: ref.Name, Purpose: why})
	return condition.Subject{Kind: kind, Object: cmp.Or(found...)}, access
}
