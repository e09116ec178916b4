package flux

import (
	"fmt"
	"time"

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

// readDependency returns nil for one that is not there or may not be read.
func readDependency(in *check.Input, ref reference) *custom.Resource {
	s, _ := find(in, in.Kind.Group, ref, check.Purpose{Advisory: true, Optional: true})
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
			src := readSource(in, referenceIn(field, ref.Namespace), check.Purpose{Advisory: true, Optional: true})
			dependency.Place = src.feed("").Place
		}
		list = append(list, dependency)
	}
	return list
}

// withDependencies says that the object is waiting for a dependency, and whether that is a suspended one.
func withDependencies(in *check.Input, r change.Report) change.Report {
	for _, ref := range dependencyRefs(in) {
		r.WaitsFor = verdict.Brief(in.Custom.Current("Ready").Message)
		if c := readDependency(in, ref); c != nil && c.Root.Get("spec.suspend").True() && !r.Stuck.Reason.IsSet() {
			r.Stuck = suspended("its dependency " + ref.String())
		}
	}
	return r
}

// awaitDefinition holds a target back until the Kustomizations that apply its spec have applied the expected revision.
// The target gets that revision from its own source, and may act on it with the spec that the revision replaces.
//
// A HelmRelease gives the place of its chart, and waits for every Kustomization that is fed from there, since its values
// are the usual change. A Kustomization gives none: it waits only for one that has the revision and is not held up.
// definedAt keeps when the spec was first seen to be the revision's.
func awaitDefinition(in *check.Input, r change.Report, place change.Place, definedAt *time.Time) change.Report {
	seen := map[reference]bool{{in.Kind.Kind, in.Key.Namespace, in.Key.Name}: true}
	justApplied := false
	for ref := appliedBy(in.Object); definedAt.IsZero() && !seen[ref] && len(seen) <= check.MaxDepth; {
		s, access := find(in, "kustomize.toolkit.fluxcd.io", ref, whenReadable)
		if s.Object == nil && access != check.Loading {
			break
		}
		var src source
		var c *custom.Resource
		if s.Object != nil {
			c = custom.Read(s, nil)
			src = readSource(in, referenceIn(c.Root.Get("spec.sourceRef"), ref.Namespace), whenReadable)
		}
		if access == check.Loading || src.access == check.Loading {
			r.Behind, r.Failure = check.Reading("Kustomization"), verdict.Verdict{}
			return r
		}
		definer, feed := revisions(c, &src), src.feed(in.ExpectRevision)
		_, newSpec := c.StatusIsStale()
		done := definer.Applied.Revision.Is(in.ExpectRevision) && (!newSpec || definer.Suspended)
		if !done && (feed.Revision.Is(in.ExpectRevision) || feed.Place.SameAs(place)) {
			return heldByDefiner(in, r, ref, definer, place != change.Place{})
		}
		justApplied = justApplied || done && c.Current("Ready").Changed.Time().After(in.Began.Add(-2*time.Second))
		seen[ref], ref = true, appliedBy(s.Object)
	}
	if definedAt.IsZero() {
		// The target was read before its Kustomization, so it has to be read again if that has only just applied it. Any
		// verdict but the first is confirmed in that way.
		if *definedAt = in.Began.Add(-time.Second); justApplied && !in.Once {
			*definedAt = in.Now
		}
	}
	if definedAt.Equal(in.Now) {
		r.Behind, r.Failure = check.Reading("spec"), verdict.Verdict{}
		r.Behind.Recheck = time.Millisecond
	}
	return r
}

// heldByDefiner is the report of a target whose Kustomization has yet to apply the expected revision.
func heldByDefiner(in *check.Input, r change.Report, ref reference, definer change.Report, required bool) change.Report {
	subject := ref.String() + ", which applies its spec,"
	failed := definer.Failure.Reason.IsSet() && definer.Attempted.Revision.Is(in.ExpectRevision)
	text := fmt.Sprintf("%s has not applied %s", subject, in.ExpectRevision)
	if !required && (failed || definer.Suspended || definer.WaitsFor != "") {
		r.Gaps = append(r.Gaps, verdict.Gapf(verdict.NotApplied, "%s, so a change to that spec is not live", text))
		return r
	}
	r.Behind, r.Failure, r.WaitsFor = verdict.Pendingf(verdict.AwaitingChange, "%s", text), verdict.Verdict{}, definer.WaitsFor
	switch {
	case definer.Suspended:
		r.Stuck = suspended(subject)
	case failed:
		r.Applied, r.Attempted, r.Failure = change.Version{}, definer.Attempted, definer.Failure
		r.Failure.Message = subject + " reports: " + r.Failure.Message
	}
	return r
}
