// Package deploy defines the input and output of a deployer. A deployer reads one kind of a deployment tool, such as
// Flux's Kustomization. It only reports what its object shows, and never sees which change a wait expects.
package deploy

import (
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/internal/workload"
)

// Kinds maps a key to a Kind. The key is an API group followed by one or more kind names, separated by spaces.
type Kinds map[string]Kind

// Kind is all that a deployer says about one kind. A function that is nil does not apply to the kind.
type Kind struct {
	// Rule says when an object is ready by its own status.
	Rule custom.Rule
	// Read says what the object shows of the changes that pass through it.
	Read    func(*View) State
	Reports Reports
	// Verb says what the controller has done with a version that it has applied, as in "synced".
	Verb string
	// Listed says how an object of this kind counts for a parent that lists it in an inventory.
	Listed Listing
	// Ready is called before Rule. If its second result is false, Rule decides.
	Ready func(*View) (verdict.Verdict, bool)
	// Failure takes the place of Rule's failures.
	Failure func(*View) verdict.Verdict
	// Remains returns the other objects that must be deleted before the object counts as deleted. The object itself may
	// be gone already.
	Remains func(*View) (custom.Management, []verdict.Gap)
	// Workload is set for a kind that runs pods as a Deployment does.
	Workload *Workload
	// Template is set for a kind that has no pods of its own, and whose version is another object's pod template.
	Template func(*View) *object.Template
	// Serves is given a workload, and finds the object of this kind that runs the pods in the workload's place, such as
	// a Canary. The Ref is zero if there is no such object.
	Serves func(*View, Served) (object.Ref, lookup.Access)
	// Virtual is set for a kind that no API server serves, and Load builds its object from other objects. Load returns
	// a nil object if the object does not exist. If Load cannot tell, it returns a verdict and false.
	Virtual *kinds.Virtual
	Load    func(*View) (*object.Object, verdict.Verdict, bool)
	// AbsentAdvice says why an object of the kind may be missing.
	AbsentAdvice string
}

// Served has the signs that another object may run a workload's pods in its place. With no sign, no request is made to
// find such an object.
type Served struct {
	// IsIdle says that the workload wants no pods. The other fields are results of functions in package workload.
	IsIdle, HasPrimary, HasRolloutPods bool
}

// Workload is workload.Kind for a custom resource.
type Workload struct {
	Pods      func(*View, lookup.Purpose) workload.PodSet
	Template  func(*View) *object.Template
	Revision  func(*View) string
	Revisions func(*View, lookup.Purpose) workload.RevisionHistory
}

// Reports says how much a kind's State tells about a change. Each value includes the values before it.
type Reports int

const (
	// OnlyEdges is for a kind that only leads to other objects.
	OnlyEdges Reports = iota
	// Faults is for a kind whose errors are in its State, and that has no revision which a wait could expect.
	Faults
	// Revisions is for a kind that supports expect-revision.
	Revisions
	// RelayedRevisions is for a kind that reports no revision of its own, such as an ApplicationSet. It has a revision
	// when its children have that revision.
	RelayedRevisions
)

// Listing says how an object counts for a parent that lists it in an inventory.
type Listing int

const (
	// NotFollowed is for kinds whose readiness is only their existence.
	NotFollowed Listing = iota
	// OnlyExplains is for kinds that are shown when the wait does not pass.
	OnlyExplains
	// ReadyIfThere is for sources. A source must be ready, but does not hold up the wait if it is missing or forbidden.
	ReadyIfThere
	// MustBeReady is for kinds that carry a change on to pods.
	MustBeReady
	// MustHaveImage is MustBeReady under expect-image, and otherwise NotFollowed.
	MustHaveImage
)

// LeftoverKinds returns the kinds to search for a deleted deployer's leftovers, once its inventory is gone.
func LeftoverKinds() []kinds.Resource {
	return []kinds.Resource{
		kinds.Deployment, kinds.StatefulSet, kinds.DaemonSet, kinds.Job, kinds.CronJob,
		kinds.Service, kinds.PVC, kinds.Ingress, kinds.ConfigMap,
	}
}
