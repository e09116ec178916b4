package flux

import (
	"cmp"
	"strings"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
)

// kustomizePrefix is the prefix of kustomize-controller's labels and annotations.
const kustomizePrefix = "kustomize.toolkit.fluxcd.io/"

// inventory reads status.inventory, and skips malformed entries. The inventory can list an object that Flux is told
// never to create. Nothing in the cluster says so, and the wait for that object is pending until Flux next applies the
// inventory.
func inventory(c *custom.Resource, phase change.Phase) (listed []custom.Managed) {
	for _, entry := range c.Status.Get("inventory.entries").List() {
		if m, ok := parseInventoryEntry(entry.Key("id").Text(), entry.Key("v").Text()); ok {
			m.Phase = phase
			listed = append(listed, m)
		}
	}
	return listed
}

// parseInventoryEntry reads NAMESPACE_NAME_GROUP_KIND. Only the name can contain an underscore, and a double underscore
// stands for a colon.
func parseInventoryEntry(id, version string) (m custom.Managed, ok bool) {
	parts := strings.Split(id, "_")
	n := len(parts)
	if n < 4 {
		return m, false
	}
	m.Namespace, m.Name = parts[0], strings.ReplaceAll(strings.Join(parts[1:n-2], "_"), "__", ":")
	m.Kind = kinds.Ref{APIVersion: strings.TrimPrefix(parts[n-2]+"/"+cmp.Or(version, "v1"), "/"), Kind: parts[n-1]}
	return m, m.Name != "" && m.Kind.Kind != ""
}

// destination returns the cluster of spec.kubeConfig, or nil. The cluster is identified by the name of the Secret or
// ConfigMap, which kubewait never reads. So nothing checks that the context in cluster-contexts leads to the same
// cluster.
func destination(c *custom.Resource) *custom.Destination {
	config := c.Root.Get("spec.kubeConfig")
	if !config.Exists() {
		return nil
	}
	name := cmp.Or(config.Get("secretRef.name").Text(), config.Get("configMapRef.name").Text())
	return &custom.Destination{Names: []string{c.Object.Namespace + "/" + name, name}}
}

// healthChecks reads the object's own readiness rules for what it applies.
func healthChecks(c *custom.Resource) (rules []custom.Source) {
	for _, entry := range c.Root.Get("spec.healthCheckExprs").List() {
		rules = append(rules, custom.Source{
			APIVersion: entry.Key("apiVersion").Text(), Kind: entry.Key("kind").Text(),
			InProgress: entry.Key("inProgress").Text(), Failed: entry.Key("failed").Text(), Current: entry.Key("current").Text(),
		})
	}
	return rules
}

// marked reports whether an object has a marker of kustomize-controller, which accepts a label or an annotation.
func marked(o *object.Object, name, value string) bool {
	return strings.EqualFold(o.Labels[kustomizePrefix+name], value) || strings.EqualFold(o.Annotation(kustomizePrefix+name), value)
}

// ignored exempts the objects that kustomize-controller neither applies nor checks.
type ignored struct{}

func (ignored) Exempts(_ kinds.Resource, o *object.Object) bool {
	return marked(o, "reconcile", "disabled") || marked(o, "ssa", "ignore")
}

// appliedBy names the Kustomization that has applied an object. Its name is empty if none has.
func appliedBy(o *object.Object) reference {
	return reference{"Kustomization", o.Labels[kustomizePrefix+"namespace"], o.Labels[kustomizePrefix+"name"]}
}
