package flux

import (
	"cmp"
	"slices"

	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/deploy"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
)

// applier is a kind that labels what it applies with its own name and namespace.
type applier struct{ kind, labelPrefix string }

const operatorGroup = "fluxcd.controlplane.io"

func appliers() []applier {
	return []applier{
		{"Kustomization.kustomize.toolkit.fluxcd.io", kustomizePrefix},
		{"HelmRelease.helm.toolkit.fluxcd.io", "helm.toolkit.fluxcd.io/"},
		{"ResourceSet." + operatorGroup, "resourceset." + operatorGroup + "/"},
	}
}

// upstream returns the edges to the parents that apply the object and its sources, and then to its dependencies. A
// parent of another tool, such as an Argo CD Application, is not found.
func upstream(v *deploy.View, sources ...*source) (edges []deploy.Edge) {
	applied := []condition.Subject{v.Subject}
	for _, src := range sources {
		if src.Object != nil {
			applied = append(applied, src.Subject)
		}
	}
	for _, s := range applied {
		for _, by := range appliers() {
			key := object.Key{Namespace: s.Object.Labels[by.labelPrefix+"namespace"], Name: s.Object.Labels[by.labelPrefix+"name"]}
			to := object.Ref{Kind: kinds.Ref{Kind: by.kind}, Key: key}
			if key.Name != "" && !slices.ContainsFunc(edges, func(edge deploy.Edge) bool { return edge.To == to }) {
				edges = append(edges, deploy.Edge{Relation: deploy.AppliedBy, To: to, Applies: object.Ref{Kind: s.Kind.Ref(), Key: s.Object.Key()}})
			}
		}
	}
	awaited := v.Custom.Current("Ready").Reason == dependencyNotReady
	for _, ref := range dependencies(v) {
		edges = append(edges, deploy.Edge{Relation: deploy.DependsOn, To: ref, Awaited: awaited})
	}
	return edges
}

// dependencies returns the objects in spec.dependsOn. Only a ResourceSet can depend on objects of another kind.
func dependencies(v *deploy.View) (refs []object.Ref) {
	for _, entry := range v.Custom.Root.Get("spec.dependsOn").List() {
		named := referenceIn(entry, v.Namespace)
		kind := kinds.Ref{APIVersion: cmp.Or(entry.Key("apiVersion").Text(), v.Kind.APIVersion()), Kind: cmp.Or(named.Kind, v.Kind.Kind)}
		refs = append(refs, object.Ref{Kind: kind, Key: named.key()})
	}
	return refs
}

// dependencyHolds says that the object is waiting for a dependency, and whether the dependency is suspended. A missing
// dependency is not a stuck state, since any Kustomization may be about to create it.
func dependencyHolds(v *deploy.View) (holds []deploy.Hold) {
	ready := v.Custom.Current("Ready")
	if ready.Reason != dependencyNotReady {
		return nil
	}
	for _, ref := range dependencies(v) {
		if ref.Kind.Kind != v.Kind.Kind {
			continue
		}
		s, _ := v.Get(ref, lookup.Purpose{Advisory: true, Optional: true})
		if s.Object != nil && isSuspended(custom.Read(s, nil)) {
			holds = append(holds, suspended("its dependency "+ref.String(), deploy.Fetching|deploy.Applying))
		}
	}
	return append(holds, deploy.Busy(ready.SafeMessage()))
}
