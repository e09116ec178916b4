package flux

import (
	"cmp"
	"slices"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// notPruned exempts the objects that stay when their Kustomization is deleted.
type notPruned struct{ owner reference }

// Exempts cannot see the annotations of a ConfigMap or a Secret. Flux asks for every deletion before the Kustomization
// goes, so it is enough to wait for those that are terminating.
func (e notPruned) Exempts(kind kinds.Resource, o *object.Object) bool {
	return !o.Terminating() && (appliedBy(o) != e.owner || ignored{}.Exempts(kind, o) || marked(o, "prune", "disabled") ||
		kind.Is(kinds.ConfigMap) || kind.Is(kinds.Secret))
}

// remainsOfRelease returns the objects that go with a HelmRelease, as it last listed them.
func remainsOfRelease(v *deploy.View) (custom.Management, []verdict.Gap) {
	last := deploy.Remembered[custom.Management](v)
	if c := v.Custom; c != nil && !v.HasGone {
		*last = custom.Management{Exemption: notUninstalled{}}
		if !isSuspended(c) {
			last.Required, last.Destination = inventory(c, change.Delivered), destination(c)
		}
	}
	return *last, nil
}

// notUninstalled exempts what Helm keeps, such as CRDs. It has asked for every deletion before the HelmRelease goes.
type notUninstalled struct{}

func (notUninstalled) Exempts(_ kinds.Resource, o *object.Object) bool { return !o.Terminating() }

// remains returns the objects that go with a Kustomization, as it last listed them.
func remains(v *deploy.View) (custom.Management, []verdict.Gap) {
	last := deploy.Remembered[custom.Management](v)
	if c := v.Custom; c != nil && !v.HasGone {
		*last = custom.Management{}
		policy := cmp.Or(c.Root.Get("spec.deletionPolicy").Text(), "MirrorPrune")
		if policy != "Orphan" && (policy != "MirrorPrune" || c.Root.Get("spec.prune").True()) && !isSuspended(c) {
			last.Required, last.Destination = inventory(c, change.Delivered), destination(c)
		}
	}
	if !v.WasSeen && v.Follow && !v.Local {
		last.Required = stillTerminating(v, last.Required)
	}
	last.Exemption = notPruned{reference{"Kustomization", v.Namespace, v.Name}}
	return *last, nil
}

// stillTerminating is for a Kustomization that went before the wait began. It adds the objects of some common kinds that
// have its labels and are being deleted. A role that may not list a kind in all namespaces is asked for its own.
func stillTerminating(v *deploy.View, known []custom.Managed) []custom.Managed {
	query := lookup.Query{
		Labels:  map[string]string{prefix + "name": v.Name, prefix + "namespace": v.Namespace},
		Purpose: lookup.Purpose{Optional: true, Followed: true},
	}
	candidates := append(deploy.OftenSlowToDelete(), kinds.Of("v1", "Namespace"), v.Kind)
	if release, access := v.Related.Resolve(kinds.Ref{Kind: "HelmRelease.helm.toolkit.fluxcd.io"}); access == lookup.Known {
		candidates = append(candidates, release)
	}
	for _, query.Kind = range candidates {
		query.Namespace = ""
		found, access := v.Related.Find(query)
		if query.Namespace = v.Namespace; access == lookup.Denied && query.Kind.Namespaced {
			found, _ = v.Related.Find(query)
		}
		for _, o := range found {
			m := custom.Managed{Kind: query.Kind.Ref(), Key: o.Key()}
			if o.Terminating() && !slices.ContainsFunc(known, func(other custom.Managed) bool { return other.Ref() == m.Ref() }) {
				known = append(known, m)
			}
		}
	}
	return known
}
