package deploy

import (
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/custom"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// State is what a deployer reads off its object. A kind fills in what it has.
type State struct {
	// Report has the version that is in the cluster, and the one that the controller has last worked on.
	change.Report
	// Offered is the latest revision that the controller could work on.
	Offered change.Revision
	// Poller is nil if no controller can be asked to look for a newer one, as when the source is suspended.
	Poller *Poller
	Newest Newest
	// Overtaken says that the controller's last attempt is of an earlier revision than Offered.
	Overtaken bool
	// AtWork keeps a report from calling the applied version done, since the controller is still on it or has failed.
	AtWork bool
	// Work is how far the controller has come with what it manages, and when it began and ended if it says so.
	Work change.Delivery

	// Stale is set while the status is of an earlier spec, or of an earlier state of what the object is made from.
	Stale verdict.Verdict
	// Lag is set while the controller has yet to act on what its source has. That is no matter for a wait that the
	// object already has the revision for.
	Lag verdict.Verdict
	// Faults are the errors of the present spec, and Holds are what else keeps the controller from going on.
	Faults []Fault
	Holds  []Hold
	// Suspended says that the controller is told to leave the object alone.
	Suspended bool
	Summary   Summary
	// RunBegan, if it is set, is when the controller began on the present change. The object's earlier events are not shown.
	RunBegan time.Time
	// Changes are how the version that it is working on differs from the one that serves, if the kind has no revisions.
	Changes []string
	// Gaps are what the object shows to be wrong though it may be ready.
	Gaps []verdict.Gap

	// Sources, Upstream and Manages are the object's edges: where it takes revisions from, which objects come before it,
	// and which come after it.
	Sources  []Source
	Upstream []Edge
	Manages  custom.Management
}

// Source is one place that an object is fed from.
type Source struct {
	Place change.Place
	// Label names the object that fetches from there, if there is one, as in "gitrepository/shop".
	Label string
	// Revision is the latest that the place is known to have, and it has had that at least since Since.
	Revision change.Revision
	Since    time.Time
	// Taken has the revisions that the object has taken from there, and TakenSince is when it began to, if that is known.
	Taken      change.Revision
	TakenSince time.Time
	// Follows is the repository whose new commits can come through this source, as they do through a branch or through
	// an artifact that is built again. It is empty for a source that stays as it is.
	Follows string
}

// AnyRepository is Source.Follows for a source that does not say where its commits come from.
const AnyRepository = "*"

// Relation is what an upstream object does for the one after it.
type Relation int

const (
	// Manages is the relation of no upstream object: that of a parent to its child.
	Manages Relation = iota
	// AppliedBy leads to the object that applies a spec.
	AppliedBy
	// DependsOn leads to an object that the controller wants ready before it works on this one.
	DependsOn
)

// Edge leads to an upstream object.
type Edge struct {
	Relation Relation
	To       object.Ref
	// Applies is the object whose spec it applies: the one that the edge is from, or that one's source.
	Applies object.Ref
	// IfListed says that the edge is a guess, which holds only if the upstream object lists Applies.
	IfListed bool
	// Awaited says that the controller is waiting for this dependency at present.
	Awaited bool
}

// Fault is a controller's error.
type Fault struct {
	change.Fault
	Reason          verdict.Reason
	Message, Advice string
}

// Hold is something other than an error that keeps a controller from going on.
type Hold struct {
	// Reason is set for a hold that lasts until someone acts. One with none ends by itself.
	Reason          verdict.Reason
	Message, Advice string
	Blocks          Steps
}

// Busy returns a hold that ends by itself.
func Busy(message string) Hold { return Hold{Message: message, Blocks: AllWork} }

// Stuck returns a hold that lasts until someone acts.
func Stuck(reason verdict.Reason, blocks Steps, message, advice string) Hold {
	return Hold{Reason: reason, Message: message, Advice: advice, Blocks: blocks}
}

// Steps is a set of the steps that a change takes through a controller.
type Steps uint8

const (
	// Fetching is to learn of a new revision.
	Fetching Steps = 1 << iota
	// Starting is to begin on the revision that is offered.
	Starting
	// Finishing is to get to the end of the attempt that has begun.
	Finishing
	// NewImages is to bring an image to a workload, by whichever revision or spec that may come.
	NewImages
	// Passing is to count as up to date, where the status says so though the spec cannot be had.
	Passing

	// Applying is all the work on the revision that is offered.
	Applying = Starting | Finishing
	// AllWork is what a controller that is told to stop does not do.
	AllWork = Fetching | Applying | NewImages
)

// Summary is a controller's own word on all that it manages. It is not the verdict, since it also covers objects that
// the wait is not about.
type Summary struct {
	// Unready names the resources that hold the object up, where the controller says which they are.
	Unready string
	// Health is the controller's word for a state that is not healthy, where it does not say which resource that is due to.
	Health string
	// Note names what the controller holds against the object, and the wait does not.
	Note string
}
