package custom

import (
	"time"

	"github.com/kubewait/kubewait/internal/change"
	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
	"github.com/kubewait/kubewait/internal/verdict"
)

// Delivery is where a GitOps controller stands with the revisions of one object.
type Delivery struct {
	// Applied is the revision that is in the cluster, and Attempted is the latest that the controller has worked on.
	Applied, Attempted change.Revision
	// Earlier are the revisions that the object's own history shows to have been applied before.
	Earlier []change.Revision
	// Failure is the attempted revision's. It is failed if the controller has given up, and pending with a reason if it retries.
	Failure verdict.Verdict
}

// ReportsRevision reports whether expect-revision applies to a kind.
func ReportsRevision(kind kinds.Resource) bool {
	r, _ := ruleFor(kind)
	return r.delivery != nil
}

// Delivery returns the revisions of an object whose kind ReportsRevision.
func (c *Resource) Delivery() Delivery { return c.rule.delivery(c) }

// Managed is an object that a custom resource names as one that it manages.
type Managed struct {
	Kind kinds.Ref
	object.Key
	// Pending is set while the controller is still applying a revision, so that the object may be of the previous one.
	Pending bool
	// Outdated is set when the object is known to be of the previous revision.
	Outdated bool
	// Optional objects are judged only while they exist.
	Optional bool
}

// Management is what a custom resource manages.
type Management struct {
	// Listed objects are those of an inventory. Their kind decides whether they must be ready.
	Listed []Managed
	// Required objects must be ready, whatever their kind.
	Required []Managed
	// DeploymentLabels pick Deployments in the resource's namespace that must be ready.
	DeploymentLabels map[string]string
	// Since is when the controller began to apply the revision that is pending, if it says.
	Since time.Time
	// Rules is the resource's own list of readiness rules for what it manages.
	Rules []RuleSource
	// ByOwner asks for what the resource owns, by owner references.
	ByOwner bool
	// Note says why nothing is followed.
	Note string
}

// Manages returns what the resource manages.
func (c *Resource) Manages() Management {
	if c.rule.manages != nil {
		return c.rule.manages(c)
	}
	return Management{ByOwner: c.Object.Namespace != ""}
}

func nothing(*Resource) Management { return Management{} }

const otherCluster = "it deploys to another cluster, so what it manages is not checked"
