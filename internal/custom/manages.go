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
	if c.rule.pods == nil {
		return PodCheck{}
	}
	return c.rule.pods(c)
}
