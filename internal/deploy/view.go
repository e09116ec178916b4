package deploy

import (
	"cmp"
	"time"

	"github.com/kubewait/kubewait/internal/condition"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
)

// View is an object as a deployer sees it, with a way to look up others.
type View struct {
	// Subject has no Object if that is known not to exist.
	condition.Subject
	object.Key
	// Custom is the object, if it is a custom resource that exists.
	Custom  *custom.Resource
	Related lookup.Related
	// Now is by the API server's clock.
	Now time.Time
	Scope
	// Excludes reports whether the user has left an object out of the wait.
	Excludes func(object.Ref) bool
	Memory   *Memory
}

// Scope says how much of the object the wait needs, so that a deployer makes no request for the rest.
type Scope struct {
	// ReadsObject is false for a wait that asks only whether the object is there.
	ReadsObject bool
	// ReadsImages says that the images of pod templates and manifests are needed.
	ReadsImages bool
	// Follow says that the object's children are judged too. Followed is the purpose to give when looking them up.
	Follow   bool
	Followed lookup.Purpose
	// Only is set if just one of the object's children matters.
	Only object.Ref
	// Local says that there is no cluster to read other objects from.
	Local bool
	// Managed says that the object has a parent. ParentIsAtWork says that the parent has not finished applying it.
	Managed, ParentIsAtWork bool
	// Deletes says that the wait is for the object's deletion. WaitForOldPods says that its pods must be deleted too.
	Deletes, WaitForOldPods bool
	// WasSeen says that the object has been there during the wait, and HasGone that it has been deleted since.
	WasSeen, HasGone bool
}

// Get reads one object. The access is Denied if the object is excluded, or if the server does not have its kind.
func (v *View) Get(ref object.Ref, why lookup.Purpose) (condition.Subject, lookup.Access) {
	if v.Local || !ref.IsValid() {
		return condition.Subject{}, lookup.Denied
	}
	kind, access := v.Related.Resolve(ref.Kind)
	if access != lookup.Known {
		return condition.Subject{}, access
	}
	if v.Excludes(object.Ref{Kind: kind.Ref(), Key: ref.Key}) {
		return condition.Subject{}, lookup.Denied
	}
	found, access := v.Related.Find(lookup.Query{Kind: kind, Namespace: ref.Namespace, Name: ref.Name, Purpose: why})
	return condition.Subject{Kind: kind, Object: cmp.Or(found...)}, access
}

// Memory is what a deployer keeps between two judgements of an object.
type Memory struct{ value any }

// IsEmpty reports whether nothing is kept.
func (m *Memory) IsEmpty() bool { return m.value == nil }

// Remembered returns the value that is kept for the object. A kind must always use the same T, since another type
// replaces the value.
func Remembered[T any](v *View) *T {
	kept, ok := v.Memory.value.(*T)
	if !ok {
		kept = new(T)
		v.Memory.value = kept
	}
	return kept
}
