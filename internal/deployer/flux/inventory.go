package flux

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// prefix is that of kustomize-controller's labels and annotations.
const prefix = "kustomize.toolkit.fluxcd.io/"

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

// destination returns the cluster of spec.kubeConfig, or nil. It goes by the name of its Secret or ConfigMap, which is never read.
func destination(c *custom.Resource) *custom.Destination {
	config := c.Root.Get("spec.kubeConfig")
	if !config.Exists() {
		return nil
	}
	name := cmp.Or(config.Get("secretRef.name").Text(), config.Get("configMapRef.name").Text())
	return &custom.Destination{Names: []string{c.Object.Namespace + "/" + name, name}}
}

// healthChecks reads the object's own readiness rules for what it applies.
func healthChecks(c *custom.Resource) (rules []custom.RuleSource) {
	for _, entry := range c.Root.Get("spec.healthCheckExprs").List() {
		rules = append(rules, custom.RuleSource{
			APIVersion: entry.Key("apiVersion").Text(), Kind: entry.Key("kind").Text(),
			InProgress: entry.Key("inProgress").Text(), Failed: entry.Key("failed").Text(), Current: entry.Key("current").Text(),
		})
	}
	return rules
}

// marked reports whether an object has a label or an annotation of kustomize-controller, which takes either.
func marked(o *object.Object, name, value string) bool {
	return strings.EqualFold(o.Labels[prefix+name], value) || strings.EqualFold(o.Annotation(prefix+name), value)
}

// ignored exempts the objects that kustomize-controller neither applies nor checks.
type ignored struct{}

func (ignored) Exempts(_ kinds.Resource, o *object.Object) bool {
	return marked(o, "reconcile", "disabled") || marked(o, "ssa", "ignore")
}

// appliedBy names the Kustomization that has applied an object. Its name is empty if none has.
func appliedBy(o *object.Object) reference {
	return reference{"Kustomization", o.Labels[prefix+"namespace"], o.Labels[prefix+"name"]}
}

// notPruned exempts the objects that stay when their Kustomization is deleted.
type notPruned struct{ owner reference }

// Exempts cannot see the annotations of a ConfigMap or a Secret. Flux asks for every deletion before the Kustomization
// goes, so it is enough to wait for those that are terminating.
func (e notPruned) Exempts(kind kinds.Resource, o *object.Object) bool {
	return !o.Terminating() && (appliedBy(o) != e.owner || ignored{}.Exempts(kind, o) || marked(o, "prune", "disabled") ||
		kind.Is(kinds.ConfigMap) || kind.Is(kinds.Secret))
}

// pruning is what a Kustomization was last seen to take with it when it is deleted.
type pruning struct {
	objects     []custom.Managed
	destination *custom.Destination
}

// remains returns the objects that go with a Kustomization.
func remains(in *check.Input) (children []check.Child, gaps []verdict.Gap) {
	last := &check.Memory[kustomizationMemory](in).pruning
	if c := in.Custom; c != nil && !in.History.Gone() {
		policy := cmp.Or(c.Root.Get("spec.deletionPolicy").Text(), "MirrorPrune")
		prunes := policy != "Orphan" && (policy != "MirrorPrune" || c.Root.Get("spec.prune").True()) && !c.Root.Get("spec.suspend").True()
		if *last = (pruning{}); prunes {
			*last = pruning{inventory(c, false), destination(c)}
		}
	}
	var context string
	switch {
	case !in.Follow || in.Local || in.Depth >= check.MaxDepth:
		return nil, nil
	case last.destination != nil:
		if context, _ = in.ClusterContexts.For(last.destination.Names...); context == "" {
			return nil, []verdict.Gap{check.Unfollowed(last.destination)}
		}
	case !in.History.Seen():
		last.objects = stillTerminating(in, last.objects)
	}
	for _, m := range last.objects {
		children = append(children, check.Child{
			Kind: m.Kind, Key: m.Key, Context: context, Role: verdict.Required, Origin: check.Managed,
			Exemption: notPruned{reference{"Kustomization", in.Key.Namespace, in.Key.Name}},
		})
	}
	return children, nil
}

// stillTerminating is for a Kustomization that went before the wait began. It adds the objects of some common kinds that
// have its labels and are being deleted. A role that may not list a kind in all namespaces is asked for its own.
func stillTerminating(in *check.Input, known []custom.Managed) []custom.Managed {
	query := check.Query{
		Labels:  map[string]string{prefix + "name": in.Key.Name, prefix + "namespace": in.Key.Namespace},
		Purpose: check.Purpose{Optional: true, Followed: true},
	}
	candidates := append(check.OftenSlowToDelete(), kinds.Of("v1", "Namespace"), in.Kind)
	if release, access := in.Related.Resolve(kinds.Ref{Kind: "HelmRelease.helm.toolkit.fluxcd.io"}); access == check.Known {
		candidates = append(candidates, release)
	}
	for _, query.Kind = range candidates {
		query.Namespace = ""
		found, access := in.Related.Find(query)
		if query.Namespace = in.Key.Namespace; access == check.Denied && query.Kind.Namespaced {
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
