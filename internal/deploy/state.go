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
	// Report has the version that is in the cluster, and the version that the controller last worked on.
	change.Report
	// Offered is the latest revision that the controller could work on.
	Offered change.Revision
	// Poller is nil if no controller can be asked to refresh, as when the source is suspended.
	Poller *Poller
	Newest Newest
	// Overtaken says that the controller's last attempt is of an earlier revision than Offered.
	Overtaken bool
	// AtWork says that the controller is still working on the applied version or has failed on it, so a report must not
	// call that version done.
	AtWork bool
	// Work is how far the controller has got with applying its children, with the start and end times if it reports
	// them.
	Work change.Delivery

	// Stale is set while the status describes an earlier spec, or an earlier state of the object's sources.
	Stale verdict.Verdict
	// Lag is set while the controller has yet to act on its source's latest revision. Lag is ignored if the object must
	// have the expected revision itself, since its versions then decide.
	Lag verdict.Verdict
	// Faults are the errors of the current spec. Holds are anything else that keeps the controller from continuing.
	Faults []Fault
	Holds  []Hold
	// Suspended says that the controller is told to leave the object alone.
	Suspended bool
	Summary   Summary
	// RunBegan, if it is set, is when the controller began on the present change. The object's earlier events are not
	// shown.
	RunBegan time.Time
	// Changes list how the version in progress differs from the serving version, for a kind that has no revisions.
	Changes []string
	// Gaps are problems that the object shows even though it may be ready.
	Gaps []verdict.Gap

	// Sources, Upstream and Manages are the object's edges: where it gets revisions from, its parents and dependencies,
	// and its children.
	Sources  []Source
	Upstream []Edge
	Manages  custom.Management
}

// Source is one place that an object is fed from.
type Source struct {
	Place change.Place
	// Label names the object that fetches from the place, if any, as in "gitrepository/shop".
	Label string
	// Revision is the latest revision that the place is known to have. The place has had it at least since Since.
	Revision change.Revision
	Since    time.Time
	// Taken has the revisions from this place that the object has applied or attempted. TakenSince is when that work
	// began, if known.
	Taken      change.Revision
	TakenSince time.Time
	// Follows is the repository whose new commits can arrive through this source, such as through a branch or an
	// artifact that is rebuilt. It is empty for a pinned source.
	Follows string
}

// AnyRepository is Source.Follows for a source that does not say where its commits come from.
const AnyRepository = "*"

// Relation says how the object that an edge leads to relates to the object that the edge starts from.
type Relation int

const (
	// Manages is the zero value, and leads from a parent to its child. No upstream object has this relation.
	Manages Relation = iota
	// AppliedBy leads to the parent that applies the object's spec.
	AppliedBy
	// DependsOn leads to a dependency, which must be ready before the controller works on the object.
	DependsOn
)

// Edge leads to an upstream object.
type Edge struct {
	Relation Relation
	To       object.Ref
	// Applies is the object whose spec To applies: the object that the edge starts from, or that object's source.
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
	// Reason is set for a hold that lasts until someone acts. A hold with no Reason ends by itself.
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
	// NewImages is to bring a new image to a workload, through any revision or spec.
	NewImages
	// Passing is to count as up to date. A hold blocks it when the status looks current, but the spec is not in effect.
	Passing

	// Applying is all the work on the revision that is offered.
	Applying = Starting | Finishing
	// AllWork is every step that a suspended controller does not take.
	AllWork = Fetching | Applying | NewImages
)

// Summary is a controller's own assessment of all that it manages. It is not the verdict, since it also covers objects
// that the wait is not about.
type Summary struct {
	// Unready names the resources that hold the object up, where the controller says which they are.
	Unready string
	// Health is the controller's name for an unhealthy state. It is set if the controller does not say which resource
	// is the cause.
	Health string
	// Note names something that the controller counts as a problem, but that does not hold up the wait.
	Note string
}
