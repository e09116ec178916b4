package flux

import (
	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/check"
	"github.com/kubewait/kubewait/internal/custom"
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

// readDependency returns nil for one that is missing or has not been read.
func readDependency(in *check.Input, ref reference) (c *custom.Resource, missing bool) {
	s, access := find(in, in.Kind.Group, ref, check.Purpose{Advisory: true, Optional: true})
	if s.Object == nil {
		return nil, access == check.Known
	}
	return custom.Read(s, nil), false
}

// dependencies implements check.Kind.Dependencies for Kustomizations and HelmReleases.
func dependencies(in *check.Input) (list []check.Dependency) {
	for _, ref := range dependencyRefs(in) {
		dependency := check.Dependency{Kind: in.Kind.Ref(), Key: object.Key{Namespace: ref.Namespace, Name: ref.Name}}
		if c, _ := readDependency(in, ref); c != nil {
			field := c.Root.Get("spec.sourceRef")
			if !field.Exists() {
				field = c.Root.Get("spec.chart.spec.sourceRef")
			}
			src := readSource(in, referenceIn(field, ref.Namespace), check.Purpose{Advisory: true, Optional: true})
			dependency.Place = src.feed("").Place
		}
		list = append(list, dependency)
	}
	return list
}

// withDependencies says that the object is waiting for a dependency, and whether that is suspended or missing.
// The change may mend a missing one, so that is a stuck state only once the expected revision is known to be fetched.
func withDependencies(in *check.Input, r change.Report, unfetched bool) change.Report {
	for _, ref := range dependencyRefs(in) {
		r.WaitsFor = verdict.Brief(in.Custom.Current("Ready").Message)
		switch c, missing := readDependency(in, ref); {
		case r.Stuck.Reason.IsSet():
		case missing && !unfetched && !in.ExpectsOnlyImages():
			r.Stuck = verdict.Pendingf(verdict.Fault(dependencyNotReady), "its dependency %s does not exist in namespace %s", ref, ref.Namespace)
		case c != nil && c.Root.Get("spec.suspend").True():
			r.Stuck = suspended("its dependency " + ref.String())
		}
	}
	return r
}
