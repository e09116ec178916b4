package flux

import (
	"strings"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// dependencyRefs returns what spec.dependsOn names, while the controller says that it is waiting for that.
func dependencyRefs(in *check.Input) (refs []reference) {
	if in.Custom.Current("Ready").Reason != dependencyNotReady {
		return nil
	}
	for _, entry := range in.Custom.Root.Get("spec.dependsOn").List() {
		ref := referenceIn(entry, in.Key.Namespace)
		ref.Kind = in.Kind.Kind
		refs = append(refs, ref)
	}
	return refs
}

// awaitedDependency returns the one that a Kustomization says it is waiting for, as in "dependency 'shop/db' is not ready".
func awaitedDependency(c *custom.Resource) reference {
	_, quoted, _ := strings.Cut(c.Current("Ready").Message, "dependency '")
	key, _, _ := strings.Cut(quoted, "'")
	namespace, name, _ := strings.Cut(key, "/")
	return reference{"Kustomization", namespace, name}
}

// readDependency returns nil for one that is not there or may not be read.
func readDependency(in *check.Input, ref reference) *custom.Resource {
	s, _ := find(in, in.Kind.Group, ref, lookup.Purpose{Advisory: true, Optional: true})
	if s.Object == nil {
		return nil
	}
	return custom.Read(s, nil)
}

// dependencies implements check.Kind.Dependencies for Kustomizations and HelmReleases.
func dependencies(in *check.Input) (list []check.Dependency) {
	for _, ref := range dependencyRefs(in) {
		dependency := check.Dependency{Kind: in.Kind.Ref(), Key: object.Key{Namespace: ref.Namespace, Name: ref.Name}}
		if c := readDependency(in, ref); c != nil {
			field := c.Root.Get("spec.sourceRef")
			if !field.Exists() {
				field = c.Root.Get("spec.chart.spec.sourceRef")
			}
			src := readSource(in, referenceIn(field, ref.Namespace), lookup.Purpose{Advisory: true, Optional: true})
			dependency.Place = src.feed(change.ExpectedRevision{}).Place
		}
		list = append(list, dependency)
	}
	return list
}

// withDependencies says that the object is waiting for a dependency, and whether that is a suspended one.
// One that does not exist is no stuck state, since any Kustomization may be about to create it.
func withDependencies(in *check.Input, r change.Report) change.Report {
	for _, ref := range dependencyRefs(in) {
		r.WaitsFor = verdict.Brief(in.Custom.Current("Ready").Message)
		if c := readDependency(in, ref); c != nil && c.Root.Get("spec.suspend").True() && !r.Stuck.Reason.IsSet() {
			r.Stuck = suspended("its dependency " + ref.String())
		}
	}
	return r
}
