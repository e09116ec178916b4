package custom

import (
	"time"

	"github.com/kubewait/kubewait/internal/kinds"
	"github.com/kubewait/kubewait/internal/object"
)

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
	// OtherImages is set when the object is known to use none of the expected repositories.
	OtherImages bool
}

// Management is what a custom resource manages.
type Management struct {
	// Listed objects are those of an inventory. Their kind decides whether they must be ready.
	Listed []Managed
	// Required objects must be ready, whatever their kind.
	Required []Managed
	// Hooks can fail the resource while it is not ready itself. They are judged only while they exist.
	Hooks []Managed
	// DeploymentLabels pick Deployments in the resource's namespace that must be ready.
	DeploymentLabels map[string]string
	// Since is when the controller began to apply the revision that is pending, if it says.
	Since time.Time
	// Rules is the resource's own list of readiness rules for what it manages.
	Rules []RuleSource
	// ByOwner asks for what the resource owns, by owner references.
	ByOwner bool
	// Manifest says that the listed objects are the resource's own manifest. Then all of them have to be ready,
	// whatever their kind, and also under follow: false.
	Manifest bool
	// OnlyExplains says that the resource has failed for good, so that the listed objects can only say why.
	OnlyExplains bool
	// OtherCluster says that what it manages is not in this cluster.
	OtherCluster bool
}

// Manages returns what the resource manages.
func (c *Resource) Manages() Management {
	if c.rule.Manages != nil {
		return c.rule.Manages(c)
	}
	return Management{ByOwner: c.Object.Namespace != ""}
}

// Nothing is Rule.Manages for a kind that is not followed.
func Nothing(*Resource) Management { return Management{} }

// PodCheck is what a resource's pods must show before the resource is ready. It asks nothing if Labels is empty.
type PodCheck struct {
	Labels map[string]string
	// Ready is how many of the pods must be Ready.
	Ready int
	// Image is the one that a container named Container must have.
	Container, Image string
}

// PodCheck returns what the resource's kind asks of its pods.
func (c *Resource) PodCheck() PodCheck {
	if c.rule.Pods == nil {
		return PodCheck{}
	}
	return c.rule.Pods(c)
}
