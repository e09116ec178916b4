package flux

import (
	"cmp"
	"slices"

	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/custom"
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

// pruning is what a Kustomization or a HelmRelease was last seen to take with it when it is deleted.
type pruning struct {
	objects     []custom.Managed
	destination *custom.Destination
}

// remainsOfRelease returns the objects that go with a HelmRelease.
func remainsOfRelease(in *check.Input) ([]check.Child, []verdict.Gap) {
	last := &check.Memory[releaseMemory](in).pruning
	if c := in.Custom; c != nil && !in.History.Gone() {
		if *last = (pruning{}); !c.Root.Get("spec.suspend").True() {
			*last = pruning{inventory(c, false), destination(c)}
		}
	}
	return last.remains(in, notUninstalled{})
}

// notUninstalled exempts what Helm keeps, such as CRDs. It has asked for every deletion before the HelmRelease goes.
type notUninstalled struct{}

func (notUninstalled) Exempts(_ kinds.Resource, o *object.Object) bool { return !o.Terminating() }

// remains returns the objects that go with a Kustomization.
func remains(in *check.Input) ([]check.Child, []verdict.Gap) {
	last := &check.Memory[kustomizationMemory](in).pruning
	if c := in.Custom; c != nil && !in.History.Gone() {
		policy := cmp.Or(c.Root.Get("spec.deletionPolicy").Text(), "MirrorPrune")
		prunes := policy != "Orphan" && (policy != "MirrorPrune" || c.Root.Get("spec.prune").True()) && !c.Root.Get("spec.suspend").True()
		if *last = (pruning{}); prunes {
			*last = pruning{inventory(c, false), destination(c)}
		}
	}
	if !in.History.Seen() && in.Follow && !in.Local && in.Depth < check.MaxDepth {
		last.objects = stillTerminating(in, last.objects)
	}
	return last.remains(in, notPruned{reference{"Kustomization", in.Key.Namespace, in.Key.Name}})
}

func (p *pruning) remains(in *check.Input, kept custom.Exemption) (children []check.Child, gaps []verdict.Gap) {
	if !in.Follow || in.Local || in.Depth >= check.MaxDepth {
		return nil, nil
	}
	var context string
	if p.destination != nil {
		if context, _ = in.ClusterContexts.For(p.destination.Names...); context == "" {
			return nil, []verdict.Gap{check.Unfollowed(p.destination)}
		}
	}
	for _, m := range p.objects {
		children = append(children, check.Child{Kind: m.Kind, Key: m.Key, Context: context, Role: verdict.Required, Origin: check.Managed, Exemption: kept})
	}
	return children, nil
}

// stillTerminating is for a Kustomization that went before the wait began. It adds the objects of some common kinds that
// have its labels and are being deleted. A role that may not list a kind in all namespaces is asked for its own.
func stillTerminating(in *check.Input, known []custom.Managed) []custom.Managed {
	query := lookup.Query{
		Labels:  map[string]string{prefix + "name": in.Key.Name, prefix + "namespace": in.Key.Namespace},
		Purpose: lookup.Purpose{Optional: true, Followed: true},
	}
	candidates := append(check.OftenSlowToDelete(), kinds.Of("v1", "Namespace"), in.Kind)
	if release, access := in.Related.Resolve(kinds.Ref{Kind: "HelmRelease.helm.toolkit.fluxcd.io"}); access == lookup.Known {
		candidates = append(candidates, release)
	}
	for _, query.Kind = range candidates {
		query.Namespace = ""
		found, access := in.Related.Find(query)
		if query.Namespace = in.Key.Namespace; access == lookup.Denied && query.Kind.Namespaced {
			found, _ = in.Related.Find(query)
		}
		for _, o := range found {
			if m := (custom.Managed{Kind: query.Kind.Ref(), Key: o.Key()}); o.Terminating() && !slices.Contains(known, m) {
				known = append(known, m)
			}
		}
	}
	return known
}
