// Package kinds names the kinds that a cluster serves, and finds the ones that a user means.
package kinds

import "strings"

// Resource is one served version of a kind.
type Resource struct {
	Group, Version string
	Kind, Plural   string
	Namespaced     bool
	// NoStatus is set when discovery shows that the kind has no status subresource.
	NoStatus bool
}

// APIVersion is the resource's apiVersion field.
func (r Resource) APIVersion() string {
	return strings.Trim(r.Group+"/"+r.Version, "/")
}

// Ref names the resource in a target or a child.
func (r Resource) Ref() Ref { return Ref{APIVersion: r.APIVersion(), Kind: r.Kind} }

// Virtual is a kind that no cluster serves, such as a Helm release. Its objects are made from records of another kind.
type Virtual struct {
	Resource
	// Storage is the kind of the records. Selector selects one record for each object, and NameLabel is the label that
	// holds the object's name.
	Storage             Resource
	Selector, NameLabel string
	// Command shows an object to the user. It is a format that takes the namespace and the name.
	Command string
	// ContextFlag gives that command a kubeconfig context.
	ContextFlag string
}

// ID is the kind without its version, as in "Deployment.apps" or "Pod".
func (r Resource) ID() string { return qualify(r.Kind, r.Group) }

// Singular is the name that kubectl prints before an object's name, as in "deployment.apps".
func (r Resource) Singular() string { return qualify(strings.ToLower(r.Kind), r.Group) }

// String is the name that RBAC rules and errors use, as in "deployments.apps".
func (r Resource) String() string { return qualify(r.Plural, r.Group) }

// Is reports whether both are the same kind, in any version.
func (r Resource) Is(other Resource) bool { return r.Kind == other.Kind && r.Group == other.Group }

// Custom reports whether the kind comes from outside Kubernetes itself.
func (r Resource) Custom() bool {
	switch r.Group {
	case "", "apps", "autoscaling", "batch", "extensions", "policy":
		return false
	}
	switch name, _ := strings.CutSuffix(r.Group, ".k8s.io"); name {
	case "admissionregistration", "apiextensions", "apiregistration", "certificates", "coordination", "discovery",
		"events", "flowcontrol.apiserver", "internal.apiserver", "metrics", "networking", "node", "rbac.authorization",
		"resource", "scheduling", "storage", "storagemigration":
		return name == r.Group
	}
	return true
}

// Of returns the resource for an apiVersion and a kind without discovery. For a kind that is not built in, the plural
// and the scope are guesses.
func Of(apiVersion, kind string) Resource {
	ref := Ref{APIVersion: apiVersion, Kind: kind}
	if found := Builtin().Resolve(ref); len(found) == 1 {
		return found[0]
	}
	group, version := ref.groupVersion()
	return Resource{Group: group, Version: version, Kind: kind, Plural: strings.ToLower(kind), Namespaced: true}
}

func qualify(name, group string) string {
	if group == "" {
		return name
	}
	return name + "." + group
}

// Canonical makes a discovered built-in kind equal to its entry in Builtin, so that both share one watch.
func (r Resource) Canonical() Resource {
	r.NoStatus = r.NoStatus && r.Custom()
	return r
}
