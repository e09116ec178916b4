// Package deploy is what a deployer is given and what it gives back. A deployer reads one kind of a tool that deploys,
// such as Flux's Kustomization. It only says what its object shows: it never sees which change a wait expects.
package deploy

import (
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/lookup"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
	"github.com/kubewait/kubewait/internal/workload"
)

// Kinds has kinds by an API group and its kinds' names, separated by spaces.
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
	// Listed is set where the kind does more to an object that lists it than explain a wait.
	Listed Listing
	// Ready is asked before Rule, which decides if Ready reports false.
	Ready func(*View) (verdict.Verdict, bool)
	// Failure takes the place of Rule's failures.
	Failure func(*View) verdict.Verdict
	// Remains returns what has to be gone too before the object counts as deleted. The object may be gone already.
	Remains func(*View) (custom.Management, []verdict.Gap)
	// Workload is set for a kind that runs pods as a Deployment does.
	Workload *Workload
	// Template is set for a kind that has no pods of its own, and whose version is another object's pod template.
	Template func(*View) *object.Template
	// Serves is shown a workload, and finds the object of this kind that serves for it. The Ref is zero if there is none.
	Serves func(*View, Served) (object.Ref, lookup.Access)
	// Virtual is set for a kind that no cluster serves, and Load makes its object from others. The object is nil if
	// there is none. If Load cannot tell, it gives a verdict and false.
	Virtual *kinds.Virtual
	Load    func(*View) (*object.Object, verdict.Verdict, bool)
	// AbsentAdvice says why an object of the kind may be missing.
	AbsentAdvice string
}

// Served has the signs that another object may serve for a workload. Without one, no request is made to find out.
type Served struct {
	// IsIdle says that the workload wants no pods, and the others are as the functions of package workload.
	IsIdle, HasPrimary, HasRolloutPods bool
}

// Workload is workload.Kind for a custom resource.
type Workload struct {
	Pods      func(*View, lookup.Purpose) workload.PodSet
	Template  func(*View) *object.Template
	Revision  func(*View) string
	Revisions func(*View, lookup.Purpose) workload.RevisionHistory
}

// Reports says what a kind's State has to say about a change. Each value includes those before it.
type Reports int

const (
	// OnlyEdges is for a kind that only leads to other objects.
	OnlyEdges Reports = iota
	// Faults is for a kind whose errors are in its State, and that has no revision which a wait could expect.
	Faults
	// Revisions is for a kind that expect-revision can be asked of.
	Revisions
	// RelayedRevisions is for a kind that has no source, and has a revision when what it manages has that.
	RelayedRevisions
)

// Listing is what an object does to one that lists it in an inventory.
type Listing int

const (
	// NotFollowed is for kinds whose readiness is only their existence.
	NotFollowed Listing = iota
	// OnlyExplains is for kinds that are shown when the wait does not pass.
	OnlyExplains
	// ReadyIfThere is for sources. One that is not there, or may not be read, holds nothing up.
	ReadyIfThere
	// MustBeReady is for kinds that carry a change on to pods.
	MustBeReady
	// MustHaveImage is MustBeReady under expect-image, and otherwise NotFollowed.
	MustHaveImage
)

// OftenSlowToDelete returns the kinds to look through for what a deployer leaves behind, when its own list has gone.
func OftenSlowToDelete() []kinds.Resource {
	return []kinds.Resource{
		kinds.Deployment, kinds.StatefulSet, kinds.DaemonSet, kinds.Job, kinds.CronJob,
		kinds.Service, kinds.PVC, kinds.Ingress, kinds.ConfigMap,
	}
}
