package kinds

import (
	"slices"
	"strings"

	"github.com/kubewait/kubewait/internal/suggest"
)

// Ref is a kind as the user gave it: typed ("deploy", "widgets.v1.example.com", "all") or, with an APIVersion,
// read from a manifest.
type Ref struct {
	APIVersion string
	Kind       string
}

func (r Ref) groupVersion() (group, version string) {
	if group, version, ok := strings.Cut(r.APIVersion, "/"); ok {
		return group, version
	}
	return "", r.APIVersion
}

// String is the kind in the form that a user would type.
func (r Ref) String() string {
	group, _ := r.groupVersion()
	return qualify(strings.ToLower(r.Kind), group)
}

// Entry is a resource with its other names.
type Entry struct {
	Resource
	Aliases    []string
	Categories []string
}

func (e Entry) names() []string {
	return append([]string{e.Plural, strings.ToLower(e.Kind)}, e.Aliases...)
}

// Catalog is what a cluster serves, in its order of preference.
type Catalog struct {
	Entries []Entry
	// Failed lists the API groups whose discovery failed: they may hold kinds that Entries lacks.
	Failed []string
}

// Resolve returns the resource that ref names, every resource of a category, or nothing.
func (c *Catalog) Resolve(ref Ref) []Resource {
	if ref.APIVersion != "" {
		return c.manifestKind(ref)
	}
	typed := strings.ToLower(ref.Kind)
	name, rest, qualified := strings.Cut(typed, ".")
	inGroup := func(e Entry) bool {
		return !qualified || rest == e.Group || rest == e.Version+"."+e.Group || e.Group == "" && rest == e.Version
	}
	fullName := func(e Entry) bool { return name == e.Plural || strings.EqualFold(name, e.Kind) }
	alias := func(e Entry) bool { return slices.Contains(e.Aliases, name) }
	for _, matches := range []func(Entry) bool{
		func(e Entry) bool { return fullName(e) && inGroup(e) },
		func(e Entry) bool { return alias(e) && inGroup(e) },
		// kubectl takes the start of a group, as in "ingress.networking".
		func(e Entry) bool { return (fullName(e) || alias(e)) && strings.HasPrefix(e.Group, rest+".") },
		func(e Entry) bool {
			return fullName(e) && strings.HasSuffix(rest, "extensions") && leftExtensions(e.Resource)
		},
	} {
		if i := slices.IndexFunc(c.Entries, matches); i >= 0 {
			return []Resource{c.Entries[i].Resource}
		}
	}
	var category []Resource
	for _, e := range c.Entries {
		if slices.Contains(e.Categories, typed) && !slices.ContainsFunc(category, e.Is) {
			category = append(category, e.Resource)
		}
	}
	return category
}

// manifestKind resolves a manifest's apiVersion and kind. If that version is not served, it takes the preferred
// version.
func (c *Catalog) manifestKind(ref Ref) []Resource {
	group, version := ref.groupVersion()
	var found []Resource
	for i := range c.Entries {
		e := &c.Entries[i]
		if len(e.Kind) != len(ref.Kind) || !strings.EqualFold(e.Kind, ref.Kind) {
			continue
		}
		sameGroup := strings.EqualFold(e.Group, group) || group == "extensions" && leftExtensions(e.Resource)
		if sameGroup && (found == nil || e.Version == version) {
			found = []Resource{e.Resource}
		}
	}
	return found
}

// Serves reports whether the catalog has ref's API group and kind, in any version. ref must have an APIVersion. An
// empty Kind matches any kind of the group.
func (c *Catalog) Serves(ref Ref) bool {
	group, _ := ref.groupVersion()
	return slices.ContainsFunc(c.Entries, func(e Entry) bool {
		return strings.EqualFold(e.Group, group) && (ref.Kind == "" || strings.EqualFold(e.Kind, ref.Kind))
	})
}

// leftExtensions reports whether the kind is in a group that took over from the retired "extensions".
func leftExtensions(r Resource) bool {
	return r.Group == "apps" || r.Group == "networking.k8s.io" || r.Group == "policy"
}

// Doubt returns an API group whose discovery failed and that ref may belong to, if there is such a group.
func (c *Catalog) Doubt(ref Ref) (group string, ok bool) {
	_, rest, qualified := strings.Cut(ref.String(), ".")
	_, afterVersion, _ := strings.Cut(rest, ".")
	for _, failed := range c.Failed {
		if !qualified && ref.APIVersion == "" || failed == rest || failed == afterVersion || strings.HasPrefix(failed, rest+".") {
			return failed, true
		}
	}
	return "", false
}

// Nearest returns the served name closest to ref, and whether ref looks like a mistyping of it.
func (c *Catalog) Nearest(ref Ref) (nearest string, typo bool) {
	typed := ref.String()
	var names []string
	for _, e := range c.Entries {
		for _, name := range e.names() {
			if strings.Contains(typed, ".") {
				names = append(names, qualify(name, e.Group), qualify(name+"."+e.Version, e.Group))
			} else {
				names = append(names, name)
			}
		}
	}
	return suggest.Nearest(typed, names)
}

// Guess is the resource to report for a kind that the cluster does not serve.
func (r Ref) Guess() Resource {
	if r.APIVersion != "" {
		return Of(r.APIVersion, r.Kind)
	}
	name, group, _ := strings.Cut(r.Kind, ".")
	return Resource{Group: group, Kind: name, Plural: name, Namespaced: true}
}
