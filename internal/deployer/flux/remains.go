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

// Exempts cannot see the annotations of a ConfigMap or a Secret, so it exempts those kinds unless they are terminating.
// That is enough, since Flux requests every deletion before the Kustomization itself is deleted.
func (e notPruned) Exempts(kind kinds.Resource, o *object.Object) bool {
	return !o.Terminating() && (appliedBy(o) != e.owner || ignored{}.Exempts(kind, o) || marked(o, "prune", "disabled") ||
		kind.Is(kinds.ConfigMap) || kind.Is(kinds.Secret))
}

// remainsOfRelease returns the objects that are deleted with a HelmRelease, from its last inventory. It returns none if
// the HelmRelease has no inventory, or was deleted before the wait began.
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

// notUninstalled exempts the objects that Helm keeps, such as CRDs. Helm requests every deletion before the HelmRelease
// is deleted, so an object that is not terminating will stay.
type notUninstalled struct{}

func (notUninstalled) Exempts(_ kinds.Resource, o *object.Object) bool { return !o.Terminating() }

// remains returns the objects that are deleted with a Kustomization, from its last inventory.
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

// stillTerminating is for a Kustomization that was deleted before the wait began. It adds the objects of some common
// kinds that have the Kustomization's labels and are terminating. If the role may not list a kind in all namespaces,
// only the Kustomization's namespace is listed.
func stillTerminating(v *deploy.View, known []custom.Managed) []custom.Managed {
	query := lookup.Query{
		Labels:  map[string]string{kustomizePrefix + "name": v.Name, kustomizePrefix + "namespace": v.Namespace},
		Purpose: lookup.Purpose{Optional: true, Followed: true},
	}
	candidates := append(deploy.LeftoverKinds(), kinds.Of("v1", "Namespace"), v.Kind)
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
