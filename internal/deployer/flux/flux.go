// Package flux judges Flux's kinds. It is checked against kustomize.toolkit.fluxcd.io/v1, helm.toolkit.fluxcd.io/v2 and
// source.toolkit.fluxcd.io/v1: the API types and reconcilers of kustomize-controller 186fb3b, helm-controller 0f61a86
// and source-controller 39b711b1.
//
// An edit to a ConfigMap or Secret in valuesFrom or substituteFrom cannot be seen. Flux acts on such an edit only at
// the next interval, and until then the object looks current.
package flux

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

const (
	requestedAt        = "reconcile.fluxcd.io/requestedAt"
	dependencyNotReady = "DependencyNotReady"
)

// Kinds returns Flux's kinds.
func Kinds() deploy.Kinds {
	reconciled := custom.Rule{
		Current:    conditionWithMessage("Ready"),
		InProgress: custom.Any{conditionWithMessage("Reconciling"), conditionWithMessage("ArtifactOutdated")},
		Stale:      append(custom.Any{reconcilePending}, laggingConditions()...),
		Manages:    custom.Nothing,
	}
	// kustomize-controller can refuse a spec as Stalled and leave status.observedGeneration as it was.
	applied := reconciled
	applied.Stale = custom.Any{reconcilePending, ofEarlierSpec("Ready")}
	return deploy.Kinds{
		"kustomize.toolkit.fluxcd.io Kustomization": {
			Rule: applied, Read: readKustomization, Reports: deploy.Revisions, Verb: "applied", Listed: deploy.MustBeReady, Remains: remains,
		},
		"helm.toolkit.fluxcd.io HelmRelease": {
			Rule: reconciled, Read: readRelease, Reports: deploy.Revisions, Verb: "deployed", Listed: deploy.MustBeReady, Remains: remainsOfRelease,
		},
		"source.toolkit.fluxcd.io GitRepository OCIRepository HelmChart Bucket ExternalArtifact": {
			Rule: reconciled, Read: readSourceItself, Reports: deploy.Revisions, Verb: "fetched", Listed: deploy.ReadyIfThere,
		},
		"source.toolkit.fluxcd.io HelmRepository": {
			Rule: reconciled, Ready: ociRepositoryReady, Read: readSourceItself, Reports: deploy.Faults, Listed: deploy.ReadyIfThere,
		},
		operatorGroup + " ResourceSet FluxInstance": {
			Rule: reconciled, Read: readResourceSet, Reports: deploy.RelayedRevisions, Listed: deploy.MustBeReady,
		},
	}
}

// ociRepositoryReady passes a HelmRepository of the type oci, which is not reconciled.
func ociRepositoryReady(v *deploy.View) (verdict.Verdict, bool) {
	ready := verdict.Metf("it exists, and its kind reports no readiness")
	ready.Rule = "built-in"
	return ready, v.Custom.Root.Get("spec.type").Text() == "oci"
}

// conditionWithMessage tests that a condition is True, and describes what the controller is doing in Flux's own words.
// Between two retries, the description is the last error.
func conditionWithMessage(conditionType string) custom.Test {
	return func(c *custom.Resource) (string, bool) {
		seen, holds := custom.Has(conditionType)(c)
		switch cond, ready := c.Current(conditionType), c.Current("Ready"); {
		case cond.Type == "":
		case isError(ready):
			seen = "it is not ready: " + ready.Why()
		case cond.Message != "":
			seen, _, _ = strings.Cut(strings.Replace(cond.SafeMessage(), " for revision ", " for ", 1), " with a timeout")
			seen = "Flux says: " + seen
		}
		return seen, holds
	}
}

// reconcilePending tests that a request to reconcile has not been copied to status.lastHandledReconcileAt yet. It is
// false for an object that is suspended or that Flux does not reconcile, since such an object never answers.
func reconcilePending(c *custom.Resource) (string, bool) {
	request := c.Object.Annotation(requestedAt)
	answers := !isSuspended(c) && c.Root.Get("spec.type").Text() != "oci" && c.Kind.Kind != "ExternalArtifact"
	return "it has been asked to reconcile, and has not done so yet",
		request != "" && request != c.Status.Key("lastHandledReconcileAt").Text() && answers
}

// isSuspended also reads the annotation that the Flux Operator's kinds have in place of spec.suspend.
func isSuspended(c *custom.Resource) bool {
	return c.Root.Get("spec.suspend").True() || strings.EqualFold(c.Object.Annotation(operatorGroup+"/reconcile"), "disabled")
}

func laggingConditions() custom.Any {
	return custom.Any{ofEarlierSpec("Ready"), ofEarlierSpec("Stalled")}
}

// ofEarlierSpec tests that a condition is True while status.observedGeneration lags behind metadata.generation. The
// condition's own observedGeneration cannot be trusted: when the spec changes during an upgrade, helm-controller ends
// that upgrade by writing its conditions with the new generation.
func ofEarlierSpec(conditionType string) custom.Test {
	return func(c *custom.Resource) (string, bool) {
		lag, stale := c.Stale(c.Observed)
		return lag.Message, stale && c.Conditions.Get(conditionType).True()
	}
}

// baseState returns the part of the state that is common to all Flux objects.
func baseState(v *deploy.View) (s deploy.State) {
	if s.Suspended = isSuspended(v.Custom); s.Suspended {
		s.Holds = []deploy.Hold{suspended("it", deploy.AllWork)}
	}
	return s
}

// workFromConditions derives an object's work from the times of its conditions, for kinds that report nothing better.
func workFromConditions(c *custom.Resource, isDone bool) change.Delivery {
	ready := c.Current("Ready")
	if isDone {
		return change.Delivery{Done: ready.Changed.Time()}
	}
	return change.Delivery{Phase: change.Underway, Began: cmp.Or(c.Current("Reconciling").Changed, ready.Changed).Time()}
}

// withPresentFaults is the last step in reading any Flux object. It drops the faults of an earlier spec. An open
// request to reconcile does not make the status stale, since Flux answers only after the health checks. The request
// does make a stalled controller retry, so it clears GaveUp.
func withPresentFaults(c *custom.Resource, s deploy.State, staleSigns custom.Any) deploy.State {
	if stale, isStale := c.StaleBy(staleSigns); isStale {
		s.Stale, s.Faults = stale, nil
	}
	if _, asked := reconcilePending(c); asked {
		for i := range s.Faults {
			s.Faults[i].GaveUp = false
		}
	}
	return s
}

// faultOf reads a failed reconciliation from the first of these conditions that is False.
func faultOf(s condition.Subject, conditionTypes ...string) (fault deploy.Fault, failed bool) {
	stalled := s.Current("Stalled")
	cond := stalled
	if i := slices.IndexFunc(conditionTypes, func(kind string) bool { return isError(s.Current(kind)) }); i >= 0 {
		cond = s.Current(conditionTypes[i])
	} else if !stalled.True() {
		return fault, false
	}
	fault.Reason, fault.Message = verdict.Fault(cmp.Or(cond.Reason, "ReconciliationFailed")), cmp.Or(cond.SafeMessage(), cond.String())
	fault.Of, fault.GaveUp, fault.At = change.OfSpec, stalled.True(), cond.Changed.Time()
	return fault, true
}

// isError leaves out the reasons for which a condition is False while nothing has gone wrong with this revision.
func isError(c object.Condition) bool {
	return c.False() && c.Reason != dependencyNotReady && c.Reason != "HealthCheckCanceled" && !strings.HasPrefix(c.Reason, "Progressing")
}

// hasNewSpec reports whether the current spec has never been reconciled successfully. Flux's controllers do not update
// status.observedGeneration on an error that they retry.
func hasNewSpec(o *object.Object) bool { return o.Status().Observed.Behind(o.Generation) }

// suspended is the hold of a suspended object, or of one that waits for such an object.
func suspended(subject string, blocks deploy.Steps) deploy.Hold {
	return deploy.Stuck(verdict.SuspendedOnPath, blocks, subject+" is suspended", "resume it with flux resume")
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

func (r reference) key() object.Key { return object.Key{Namespace: r.Namespace, Name: r.Name} }
